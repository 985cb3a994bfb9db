// Package scene defines the format-independent data of a loaded model.
// Importers validate every index and range before returning a Model, so consumers do not check them again.
// All data is read-only once published.
package scene

import "github.com/go-gl/mathgl/mgl64"

// None is the value of an index field that references no element.
const None = -1

// Model is the structure of a file. Its geometry and images are decoded later, on any goroutine.
type Model struct {
	Path       string
	Format     string // such as "glTF 2.0" or "binary STL"
	Metadata   []Property
	Extensions []string

	Up                mgl64.Vec3 // up axis of the file format: an axis-aligned unit vector
	MetresPerUnit     float64
	UnsizedPointCount int  // number of points whose size the viewer chooses; excludes glTF points, which are one pixel wide
	PrefersEyeDome    bool // enables eye-dome lighting by default; set for laser scans, whose points have no normals
	IsPrintFormat     bool // the format is for 3D printing, so each mesh is expected to be watertight
	IsTessellated     bool // the triangles approximate CAD surfaces, and depend on the tessellation quality

	Scenes       []Scene // at least one
	DefaultScene int
	Nodes        []Node // acyclic, with at most one parent per node
	Meshes       []Mesh
	Materials    []Material
	Images       []Image
	Skins        []Skin
	Clips        []Clip
	Cameras      []Camera
	Lights       []Light
	Variants     []string

	ByteCounts ByteCounts
	Report     *Report
}

// Property is a metadata entry of a file, such as its generator or author.
type Property struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// ByteCounts is the stored size of each kind of content, after any compression.
type ByteCounts struct {
	Geometry  int64 `json:"geometry"`
	Textures  int64 `json:"textures"`
	Animation int64 `json:"animation"`
}

// Scene is a set of root nodes shown together.
type Scene struct {
	Name  string
	Roots []int
}

// Node is a scene graph node: a transform with an optional mesh, skin, camera and light.
type Node struct {
	Name     string
	Extras   string // JSON text
	Parent   int
	Children []int

	Transform
	Matrix *mgl64.Mat4 // replaces Transform when set; such a node is never animated

	Mesh, Skin, Camera, Light int
	Weights                   []float32    // one per morph target of the mesh
	Instances                 []mgl64.Mat4 // instance transforms in node space; nil if the mesh is not instanced
	Hidden                    bool         // also hides the descendants
}

// GetNodeName returns the name of the node at index or, if the node is unnamed, the name of its mesh.
func (m *Model) GetNodeName(index int) string {
	node := &m.Nodes[index]
	if node.Name == "" && node.Mesh != None {
		return m.Meshes[node.Mesh].Name
	}
	return node.Name
}

// NewNode returns a root node with the identity transform and no mesh, skin, camera or light.
func NewNode(name string) Node {
	return Node{
		Name: name, Parent: None, Mesh: None, Skin: None, Camera: None, Light: None,
		Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{1, 1, 1},
	}
}

// Transform is an affine transform that applies Scale, then Rotation, then Translation.
type Transform struct {
	Translation mgl64.Vec3
	Rotation    mgl64.Quat
	Scale       mgl64.Vec3
}

// Skin binds vertices to joints. Every joint index of a mesh is in range for each skin used with that mesh.
type Skin struct {
	Name                string
	Joints              []int        // node indices
	InverseBindMatrices []mgl64.Mat4 // one per joint
}

// Camera is a camera defined by the file. It looks along -Z of its node.
type Camera struct {
	Name         string
	Orthographic bool
	ViewAngle    float32 // vertical field of view, in radians
	HalfHeight   float32 // half of the view height; used if Orthographic

	// AspectRatio and HalfWidth are lower bounds of the view's width. If the applicable field is 0, the viewport determines
	// the width.
	AspectRatio float32 // width over height; used unless Orthographic
	HalfWidth   float32 // used if Orthographic

	Near, Far float32 // depths of the clip planes; a Far of 0 means no far plane
}

// LightKind is the type of a punctual light.
type LightKind uint8

// The light types of KHR_lights_punctual.
const (
	Directional LightKind = iota
	Point
	Spot
)

// Light is a punctual light. Its direction is -Z of its node.
type Light struct {
	Name                 string
	Kind                 LightKind
	Color                [3]float32 // linear
	Intensity            float32    // lux if directional, otherwise candela
	Range                float32    // cutoff distance; 0 means unlimited
	InnerCone, OuterCone float32    // radians from the axis
}

// Image is an encoded image. It is either an image file, such as a PNG, or a computed image in the encoding of package
// codec/derived.
type Image struct {
	Name string
	// Read returns the encoded bytes. It may be called repeatedly, from any goroutine, while the source is open.
	Read func() ([]byte, error)
}
