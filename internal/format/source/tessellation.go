package source

// TessellationQuality selects how closely triangles approximate the curved surfaces of a CAD model.
type TessellationQuality string

// The tessellation qualities, from coarsest to finest.
const (
	CoarseTessellation TessellationQuality = "coarse"
	NormalTessellation TessellationQuality = "normal"
	FineTessellation   TessellationQuality = "fine"
	FinestTessellation TessellationQuality = "finest"
)

// ListTessellationQualities returns the qualities in ascending order.
func ListTessellationQualities() []TessellationQuality {
	return []TessellationQuality{CoarseTessellation, NormalTessellation, FineTessellation, FinestTessellation}
}

// GetTessellationQuality returns Limits.TessellationQuality.
func (s *Source) GetTessellationQuality() TessellationQuality { return s.tessellationQuality }
