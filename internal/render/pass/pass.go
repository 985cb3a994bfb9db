// Package pass renders one model's image as an ordered list of passes.
package pass

// Pass is one step of a frame.
type Pass struct {
	Name      string
	IsEnabled func(*Params) bool
	// DeclareRequirements may be nil.
	DeclareRequirements func(*Params, *Requirements)
	// Execute runs the pass. It returns an error only if the callback Frame.Checkpoint cancels the frame.
	Execute func(*Frame) error
}

// passes lists the passes in execution order. The passes before beginScenePass prepare lighting, and the passes after
// resolvePass draw on the single-sampled image that resolvePass produces.
var passes = [...]Pass{
	ambientFieldPass,
	lightShadowPass,
	occlusionPass,
	beginScenePass,
	opaquePass,
	sectionCapPass,
	eyeDomePass,
	skyPass,
	gridPass,
	floorShadowPass,
	splatPass,
	transparencyPass,
	xRayPass,
	wireframePass,
	cadEdgePass,
	featureEdgePass,
	normalLinePass,
	defectEdgePass,
	overlayPass,
	resolvePass,
	bloomPass,
	selectionOutlinePass,
}

// GetRequirements sets *requirements to the combined requirements of the passes that params enables. The pose of
// params.Model must be up to date.
func GetRequirements(params *Params, requirements *Requirements) {
	*requirements = Requirements{}
	for i := range passes {
		if pass := &passes[i]; pass.DeclareRequirements != nil && pass.IsEnabled(params) {
			pass.DeclareRequirements(params, requirements)
		}
	}
}

func isAlwaysEnabled(*Params) bool { return true }

func hasModel(p *Params) bool { return p.Model != nil }

func declareBackgroundCoverage(_ *Params, r *Requirements) { r.CoversBackground = true }

func declareThinLines(_ *Params, r *Requirements) { r.HasThinLines = true }
