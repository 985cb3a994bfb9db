// Package document parses the JSON of a glTF file without validating its indices or byte ranges.
package document

import "encoding/json/jsontext"

// Header contains the properties that determine whether the file is supported.
type Header struct {
	Asset              Asset    `json:"asset"`
	ExtensionsUsed     []string `json:"extensionsUsed"`
	ExtensionsRequired []string `json:"extensionsRequired"`
}

// Document is the root object.
type Document struct {
	Header
	Scene       Index        `json:"scene"`
	Scenes      []Scene      `json:"scenes"`
	Nodes       []Node       `json:"nodes"`
	Meshes      []Mesh       `json:"meshes"`
	Skins       []Skin       `json:"skins"`
	Animations  []Animation  `json:"animations"`
	Cameras     []Properties `json:"cameras"`
	Materials   []Properties `json:"materials"`
	Textures    []Properties `json:"textures"`
	Samplers    []Sampler    `json:"samplers"`
	Images      []Image      `json:"images"`
	Accessors   []Accessor   `json:"accessors"`
	BufferViews []BufferView `json:"bufferViews"`
	Buffers     []Buffer     `json:"buffers"`
	Extensions  struct {
		Lights struct {
			Lights []Properties `json:"lights"`
		} `json:"KHR_lights_punctual"`
		Variants struct {
			Variants []Properties `json:"variants"`
		} `json:"KHR_materials_variants"`
		XMP struct {
			Packets []Metadata `json:"packets"`
		} `json:"KHR_xmp_json_ld"`
	} `json:"extensions"`
}

// Asset contains the glTF version and the file's metadata.
type Asset struct {
	Version    Version  `json:"version"`
	MinVersion Version  `json:"minVersion"`
	Generator  Text     `json:"generator"`
	Copyright  Text     `json:"copyright"`
	Extras     Metadata `json:"extras"`
	Extensions struct {
		XMP struct {
			Packet Index `json:"packet"`
		} `json:"KHR_xmp_json_ld"`
	} `json:"extensions"`
}

// Scene lists root nodes.
type Scene struct {
	Name  Text    `json:"name"`
	Nodes []Index `json:"nodes"`
}

// Node is an element of the node hierarchy.
type Node struct {
	Name        Text            `json:"name"`
	Children    []Index         `json:"children"`
	Matrix      Numbers         `json:"matrix"`
	Translation Numbers         `json:"translation"`
	Rotation    Numbers         `json:"rotation"`
	Scale       Numbers         `json:"scale"`
	Weights     Numbers         `json:"weights"`
	Mesh        Index           `json:"mesh"`
	Skin        Index           `json:"skin"`
	Camera      Index           `json:"camera"`
	Extras      jsontext.Value  `json:"extras"`
	Extensions  *NodeExtensions `json:"extensions"`
}

// NodeExtensions are the supported extensions of a node.
type NodeExtensions struct {
	Light struct {
		Light Index `json:"light"`
	} `json:"KHR_lights_punctual"`
	Visibility struct {
		Visible *bool `json:"visible"`
	} `json:"KHR_node_visibility"`
	Instancing struct {
		Attributes Attributes `json:"attributes"`
	} `json:"EXT_mesh_gpu_instancing"`
}

// Mesh is a list of primitives.
type Mesh struct {
	Name       Text           `json:"name"`
	Primitives []Primitive    `json:"primitives"`
	Weights    Numbers        `json:"weights"`
	Extras     jsontext.Value `json:"extras"`
	Extensions struct {
		Restart *struct {
			Groups []PrimitiveGroup `json:"primitiveGroups"`
		} `json:"EXT_mesh_primitive_restart"`
	} `json:"extensions"`
}

// PrimitiveGroup merges the listed Primitives of a mesh into one primitive. Indices references the index accessor of
// the merged primitive. That accessor contains primitive restart values.
type PrimitiveGroup struct {
	Primitives []Index `json:"primitives"`
	Indices    Index   `json:"indices"`
}

// Primitive is geometry with one material.
type Primitive struct {
	Attributes Attributes   `json:"attributes"`
	Targets    []Attributes `json:"targets"`
	Indices    Index        `json:"indices"`
	Material   Index        `json:"material"`
	Mode       Index        `json:"mode"`
	Extensions struct {
		Draco    *Draco  `json:"KHR_draco_mesh_compression"`
		Splats   *Splats `json:"KHR_gaussian_splatting"`
		Variants *struct {
			Mappings []VariantMapping `json:"mappings"`
		} `json:"KHR_materials_variants"`
	} `json:"extensions"`
}

// Draco references a compressed stream and maps attribute names to Draco unique IDs.
type Draco struct {
	BufferView Index      `json:"bufferView"`
	Attributes Attributes `json:"attributes"`
}

// Splats specifies how the points of a primitive are rendered as Gaussians.
type Splats struct {
	Kernel        string `json:"kernel"`
	ColorSpace    string `json:"colorSpace"`
	Projection    string `json:"projection"`
	SortingMethod string `json:"sortingMethod"`
}

// VariantMapping assigns Material to a primitive for each of Variants.
type VariantMapping struct {
	Material Index   `json:"material"`
	Variants []Index `json:"variants"`
}

// Skin lists the joint nodes and references their inverse bind matrices.
type Skin struct {
	Name                Text    `json:"name"`
	Joints              []Index `json:"joints"`
	InverseBindMatrices Index   `json:"inverseBindMatrices"`
}

// Animation is one clip.
type Animation struct {
	Name     Text      `json:"name"`
	Channels []Channel `json:"channels"`
	Samplers []struct {
		Input         Index  `json:"input"`
		Output        Index  `json:"output"`
		Interpolation string `json:"interpolation"`
	} `json:"samplers"`
}

// Channel binds an animation sampler to a target property.
type Channel struct {
	Sampler Index `json:"sampler"`
	Target  struct {
		Node       Index  `json:"node"`
		Path       string `json:"path"`
		Extensions struct {
			Pointer struct {
				Pointer string `json:"pointer"`
			} `json:"KHR_animation_pointer"`
		} `json:"extensions"`
	} `json:"target"`
}

// Sampler contains OpenGL filter and wrap enums; 0 means unset.
type Sampler struct {
	MagFilter Size `json:"magFilter"`
	MinFilter Size `json:"minFilter"`
	WrapS     Size `json:"wrapS"`
	WrapT     Size `json:"wrapT"`
}

// Image references encoded image data by URI or buffer view.
type Image struct {
	Name       Text   `json:"name"`
	URI        string `json:"uri"`
	MimeType   string `json:"mimeType"`
	BufferView Index  `json:"bufferView"`
}
