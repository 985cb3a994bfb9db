// Package program compiles and caches shader programs, and defines the bindings that they share with Go code.
package program

import (
	"fmt"

	"orbitviewer/internal/loader/texture"
)

// Uniform block bindings.
const (
	CameraBinding = iota
	FrameBinding
	MaterialBinding
	DirectionsBinding
)

var uniformBlockNames = []string{CameraBinding: "Camera", FrameBinding: "Frame", MaterialBinding: "Material", DirectionsBinding: "Directions"}

// The texture units of the surface shaders, from texture.UnitCount upwards; the lower units are for material textures.
// The vertex stage uses ObjectTableUnit, PartTableUnit and MorphTargetsUnit.
const (
	OverflowUnit = texture.UnitCount + iota // the overflow array: a texture array of the material textures that exceed the lower units
	SpecularMapUnit
	BRDFLUTUnit
	TransmissionUnit
	PreviousLayerUnit
	LightTableUnit
	ShadowAtlasUnit
	OcclusionVolumeUnit
	OcclusionCacheUnit
	ObjectTableUnit
	PartTableUnit
	MorphTargetsUnit

	// MaterialTableUnit is the unit of the buffer texture that contains the materials of a merged mesh. It can reuse
	// OverflowUnit, since those materials have no glTF extension textures, and so never need the overflow array.
	MaterialTableUnit = OverflowUnit
)

func listSurfaceSamplers(usesMaterialTable bool) (names []string) {
	for unit := range texture.UnitCount {
		names = append(names, fmt.Sprint("map", unit))
	}
	names = append(names, "overflowArray", "specularMap", "brdfLUT", "transmissionBuffer", "previousLayerDepth", "lightTable", "shadowAtlas",
		"occlusionVolume", "occlusionCache", "objectTable", "partTable", "morphTargets")
	if usesMaterialTable {
		names[MaterialTableUnit] = "materialTable"
	}
	return names
}

var passSamplers = []string{
	0: "inputTexture", 1: "secondTexture", 2: "thirdTexture", 3: "fourthTexture",
	SpecularMapUnit: "specularMap", LightTableUnit: "lightTable", ShadowAtlasUnit: "shadowAtlas",
}

// Vertex attribute locations. Joints and weights use two locations each, and the UV sets use consecutive locations that
// start at UVLocation.
const (
	PositionLocation = iota
	NormalLocation
	TangentLocation
	ColorLocation
	JointsLocation
	WeightsLocation = JointsLocation + 2
	ObjectLocation  = WeightsLocation + 2 // per instance: the texel offset in objectTable; per vertex of a merged mesh: the index of its source mesh
	UVLocation      = ObjectLocation + 1
)

const (
	// DirectionBatchSize is the number of shadow maps, one per environment direction, that one ambient occlusion
	// accumulation pass samples.
	DirectionBatchSize = 8
	// MaterialTexelCount is the number of texels per material in the buffer texture materialTable.
	MaterialTexelCount = 5
)
