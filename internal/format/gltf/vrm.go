package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// legacyVRMExtension identifies VRM 0.x.
const legacyVRMExtension = "VRM"

// vrmExtensions are the extensions of the VRM avatar format. They describe run-time behaviour and toon shading. A toon
// material has a standard glTF material as its fallback, so these extensions are ignored without a diagnostic.
var vrmExtensions = []string{
	legacyVRMExtension, "VRMC_vrm", "VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_springBone_limit", "VRMC_node_constraint",
	"VRMC_materials_mtoon", "VRMC_materials_hdr_emissiveMultiplier",
}

// rotateLegacyVRM adds a root node that rotates a VRM 0.x avatar by 180° about Y. Such avatars face -Z, but glTF and
// VRM 1.0 models face +Z.
func (r *reader) rotateLegacyVRM() {
	m := r.model
	if !slices.Contains(m.Extensions, legacyVRMExtension) || len(m.Scenes) != 1 {
		return
	}
	root := scene.NewNode("VRM 0.x orientation")
	root.Rotation, root.Children = mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}, m.Scenes[0].Roots
	for _, child := range root.Children {
		m.Nodes[child].Parent = len(m.Nodes)
	}
	m.Scenes[0].Roots, m.Nodes = []int{len(m.Nodes)}, append(m.Nodes, root)
}
