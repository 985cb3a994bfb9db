package assimptest

// The chunk IDs.
const (
	chunkMain            = 0x4d4d
	chunkEditor          = 0x3d3d
	chunkKeyframes       = 0xb000
	chunkObject          = 0x4000
	chunkMesh            = 0x4100
	chunkVertices        = 0x4110
	chunkFaces           = 0x4120
	chunkFaceMaterial    = 0x4130
	chunkUVs             = 0x4140
	chunkSmoothingGroups = 0x4150
)

// BuildChunk returns a 3DS chunk. Each element of fields is a fixed-size value, or a string, which is written with a
// NUL terminator.
func BuildChunk(id uint16, fields ...any) []byte {
	var content []byte
	for _, field := range fields {
		if text, isText := field.(string); isText {
			field = []byte(text + "\x00")
		}
		content = appendNumbers(content, field)
	}
	const headerBytes = 6
	return appendNumbers(nil, id, uint32(headerBytes+len(content)), content)
}

// Build3DS returns a file with editorChunks in its editor section. It has a keyframe section unless keyframeChunks is
// nil.
func Build3DS(editorChunks, keyframeChunks []byte) string {
	sections := BuildChunk(chunkEditor, editorChunks)
	if keyframeChunks != nil {
		sections = append(sections, BuildChunk(chunkKeyframes, keyframeChunks)...)
	}
	return string(BuildChunk(chunkMain, sections))
}

// Mesh is a 3DS mesh object. The UV of each vertex is its X and Y coordinates.
type Mesh struct {
	Name, Material  string
	Positions       [][3]float32
	Faces           [][4]uint16 // three vertex indices and a flags word per face
	SmoothingGroups []uint32
}

// ToChunk returns the object's chunk.
func (m Mesh) ToChunk() []byte {
	var uvs [][2]float32
	for _, position := range m.Positions {
		uvs = append(uvs, [2]float32(position[:2]))
	}
	var faceIndices []uint16
	for i := range m.Faces {
		faceIndices = append(faceIndices, uint16(i))
	}
	faces := []any{uint16(len(m.Faces)), m.Faces}
	if m.Material != "" {
		faces = append(faces, BuildChunk(chunkFaceMaterial, m.Material, uint16(len(m.Faces)), faceIndices))
	}
	if m.SmoothingGroups != nil {
		faces = append(faces, BuildChunk(chunkSmoothingGroups, m.SmoothingGroups))
	}
	return BuildChunk(chunkObject, m.Name, BuildChunk(chunkMesh,
		BuildChunk(chunkVertices, uint16(len(m.Positions)), m.Positions), BuildChunk(chunkUVs, uint16(len(uvs)), uvs), BuildChunk(chunkFaces, faces...)))
}
