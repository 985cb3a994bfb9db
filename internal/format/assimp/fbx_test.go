package assimp_test

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/assimp"
	"orbitviewer/internal/format/assimp/assimptest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

type (
	properties = assimptest.Properties
	vector     = [3]float64
)

// addSquare adds the unit square in the XY plane to node, and returns the geometry's ID.
func addSquare(f *assimptest.FBX, node int64, layerElements ...*assimptest.Record) int64 {
	return f.AddMesh(node, []float64{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, []int32{0, 1, 2, ^3}, layerElements...)
}

// addSquareWithMaterial adds a node with a square that has UVs and a material, and returns the material's ID.
func addSquareWithMaterial(f *assimptest.FBX, materialProperties properties) int64 {
	node := f.AddNode(0, "square", nil)
	addSquare(f, node, assimptest.NewLayerElement("UV", "ByPolygonVertex", "UV", 0.0, 0, 1, 0, 1, 1, 0, 1),
		assimptest.NewLayerElement("Material", "AllSame", "Materials", int32(0)))
	return f.AddMaterial(node, "paint", materialProperties)
}

// checkFBX runs check on the text and the binary encoding of f.
func checkFBX(t *testing.T, f *assimptest.FBX, check func(t *testing.T, model *scene.Model)) {
	for name, content := range map[string]string{"text": f.EncodeText(), "binary": f.EncodeBinary()} {
		t.Run(name, func(t *testing.T) { check(t, newReader(assimp.FBX).Open(t, content)) })
	}
}

func TestFBXHierarchyHasNoPivotNodes(t *testing.T) {
	f := assimptest.NewFBX()
	parent := f.AddNode(0, "parent", properties{"Lcl Rotation": vector{0, 0, 90}, "RotationPivot": vector{1, 0, 0}, "GeometricTranslation": vector{0, 0, 5}})
	geometry := addSquare(f, parent)
	f.ConnectObjects(geometry, f.AddNode(parent, "instance", properties{"Lcl Scaling": vector{-2, 1, 1}}), "")
	checkFBX(t, f, func(t *testing.T, model *scene.Model) {
		assertSlice(t, "names", listNodeNames(model), "parent", "parent", "instance")
		formattest.AssertEqual(t, "format", model.Format, "FBX 7.4")
		formattest.AssertEqual(t, "mesh count", len(model.Meshes), 1)
		formattest.AssertEqual(t, "vertex count", model.Meshes[0].Primitives[0].VertexCount, 4)
		assertBounds(t, model, scene.None, 0, vector{0, -3, 0}, vector{1, 0, 5})
		assertNoDiagnostics(t, model)
	})
}

func TestFBXUnitAndAxes(t *testing.T) {
	for name, testCase := range map[string]struct {
		axes                 [6]int // index and sign of the FBX up, front and coordinate axes
		up, minimum, maximum mgl64.Vec3
	}{
		"Y up":        {[6]int{1, 1, 2, 1, 0, 1}, vector{0, 1, 0}, vector{0, 0, 3}, vector{1, 1, 3}},
		"Z up":        {[6]int{2, 1, 1, -1, 0, 1}, vector{0, 0, 1}, vector{0, 0, 3}, vector{1, 1, 3}},
		"left-handed": {[6]int{1, 1, 2, -1, 0, 1}, vector{0, 1, 0}, vector{0, 0, -3}, vector{1, 1, -3}},
	} {
		f := assimptest.NewFBX()
		f.Settings["UnitScaleFactor"] = 2.54
		for i, key := range []string{"UpAxis", "UpAxisSign", "FrontAxis", "FrontAxisSign", "CoordAxis", "CoordAxisSign"} {
			f.Settings[key] = testCase.axes[i]
		}
		addSquare(f, f.AddNode(0, "square", properties{"Lcl Translation": vector{0, 0, 3}}))
		model := newReader(assimp.FBX).Open(t, f.EncodeText())
		formattest.AssertEqual(t, name, model.Up, testCase.up)
		formattest.AssertEqual(t, name, model.MetresPerUnit, 0.0254)
		assertBounds(t, model, scene.None, 0, testCase.minimum, testCase.maximum)
	}
}

func TestFBXVertexColorsAndMaterialsPerFace(t *testing.T) {
	f := assimptest.NewFBX()
	node := f.AddNode(0, "square", nil)
	f.AddMesh(node, []float64{0, 0, 0, 1, 0, 0, 1, 1, 0}, []int32{0, 1, ^2, 2, 1, ^0},
		assimptest.NewLayerElement("Color", "ByVertice", "Colors", 1.0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1), assimptest.NewLayerElement("Material", "ByPolygon", "Materials", int32(0), 1))
	f.AddMaterial(node, "grey", properties{"DiffuseColor": vector{0.5, 0.5, 0.5}})
	f.AddMaterial(node, "tinted", properties{"DiffuseColor": vector{1, 0.5, 0}, "Opacity": 0.25, "SpecularColor": vector{1, 1, 1}, "ShininessExponent": 30.0})
	checkFBX(t, f, func(t *testing.T, model *scene.Model) {
		g, grey := formattest.GetFirstPrimitive(model)
		tinted := model.Materials[model.Meshes[0].Primitives[1].Material]
		assertSlice(t, "colours", g.ByteColors, [4]uint8{255, 0, 0, 255}, [4]uint8{0, 255, 0, 255}, [4]uint8{0, 0, 255, 255})
		assertNear(t, "grey", grey.BaseColor[:], 1, 1, 1, 1)
		assertNear(t, "tinted", append(tinted.BaseColor[:], tinted.Roughness, tinted.Metallic), 1, 0.214, 0, 0.25, 0.5, 0)
		formattest.AssertEqual(t, "alpha mode", tinted.AlphaMode, scene.Blend)
	})
}

func TestFBXPhysicallyBasedMaterials(t *testing.T) {
	for creator, materialProperties := range map[string]properties{
		"Blender": {"DiffuseColor": vector{1, 0.5, 0}, "ReflectionFactor": 0.75, "ShininessExponent": 36.0},
		"Maya":    {"Maya|baseColor": vector{2, 1, 0}, "Maya|base": 0.5, "Maya|metalness": 0.75, "Maya|specularRoughness": 0.4},
		"3ds Max": {
			"3dsMax|Parameters|base_color": vector{1, 0.5, 0}, "3dsMax|Parameters|metalness": 0.75,
			"3dsMax|Parameters|roughness": 0.6, "3dsMax|Parameters|roughness_inv": 1,
		},
		"Stingray": {"Maya|base_color": vector{1, 0.5, 0}, "Maya|metallic": 0.75, "Maya|roughness": 0.4},
	} {
		f := assimptest.NewFBX()
		f.Creator = creator
		addSquareWithMaterial(f, materialProperties)
		_, m := formattest.GetFirstPrimitive(newReader(assimp.FBX).Open(t, f.EncodeText()))
		assertNear(t, creator, append(m.BaseColor[:], m.Metallic, m.Roughness), 1, 0.5, 0, 1, 0.75, 0.4)
	}
}

func TestFBXTextures(t *testing.T) {
	embedded, external := encodePNG(t, color.NRGBA{255, 0, 0, 255}), encodePNG(t, color.NRGBA{128, 128, 255, 255})
	f := assimptest.NewFBX()
	material := addSquareWithMaterial(f, properties{"DiffuseColor": vector{0, 0, 0}})
	f.AddTexture(material, "DiffuseColor", `C:\art\colour.png`, []byte(embedded), properties{"Scaling": vector{2, 3, 1}, "Translation": vector{0.25, 0.5, 0}})
	f.AddTexture(material, "NormalMap", `maps\normal.png`, nil, nil)
	f.AddTexture(material, "EmissiveColor", "absent.png", nil, nil)
	model := newReader(assimp.FBX).OpenWithFiles(t, "model.fbx", map[string]string{"model.fbx": f.EncodeBinary(), "maps/normal.png": external})
	g, m := formattest.GetFirstPrimitive(model)
	for slot, expected := range map[scene.Slot]string{scene.BaseColorMap: embedded, scene.NormalMap: external} {
		if data, err := model.Images[m.Textures[slot].Image].Read(); err != nil || string(data) != expected {
			t.Errorf("%v: data %q, error %v", slot, data, err)
		}
	}
	texture := m.Textures[scene.BaseColorMap]
	assertNear(t, "scale and offset", append(texture.Scale[:], texture.Offset[:]...), 2, 3, 0.25, -2.5)
	assertNear(t, "UV of the first vertex", g.UVs[0][0][:], 0, 1)
	assertNear(t, "base colour", m.BaseColor[:], 1, 1, 1, 1)
	formattest.AssertDiagnostic(t, model.Report, `texture "absent.png": no such file`)
}

func TestFBXCurves(t *testing.T) {
	f := assimptest.NewFBX()
	node := f.AddNode(0, "square", properties{"Lcl Translation": vector{0, 0, 7}})
	addSquare(f, node)
	for _, flags := range []int32{assimptest.Linear, assimptest.Constant, assimptest.Cubic} {
		f.AddCurves(f.AddClip("clip", 10, 12), node, "Lcl Translation",
			assimptest.Curve{Component: "d|X", Seconds: []float64{10, 12}, Values: []float32{0, 4}, Flags: flags, Slope: 3})
	}
	checkFBX(t, f, func(t *testing.T, model *scene.Model) {
		// At its midpoint, a Hermite segment has the value (v0 + v1) / 2 + duration × (outSlope − inSlope) / 8.
		for clip, x := range []float64{2, 0, 2.75} {
			assertBounds(t, model, clip, 1, vector{x, 0, 7}, vector{x + 1, 1, 7})
			assertNear(t, "start time and duration", []float64{model.Clips[clip].StartTime, model.Clips[clip].Duration}, 10, 2)
		}
		formattest.AssertEqual(t, "clip count", len(model.Clips), 3)
	})
}

func TestFBXRotationPreservesRevolutionsAndPivots(t *testing.T) {
	f := assimptest.NewFBX()
	f.AddNode(0, "square", nil) // a static node with the same name as the animated node
	node := f.AddNode(0, "square", properties{"RotationPivot": vector{2, 0, 0}, "PreRotation": vector{0, 0, 45}, "PostRotation": vector{0, 0, 135}})
	addSquare(f, node)
	f.AddCurves(f.AddClip("spin", 0, 4), node, "Lcl Rotation", assimptest.Curve{Component: "d|Z", Seconds: []float64{0, 4}, Values: []float32{0, 720}, Flags: assimptest.Linear})
	checkFBX(t, f, func(t *testing.T, model *scene.Model) {
		assertBounds(t, model, 0, 1, vector{1, -2, 0}, vector{2, -1, 0}) // pre-rotation 45° + animated rotation 180° − post-rotation 135°
		formattest.AssertEqual(t, "animated node", model.Clips[0].Channels[0].Target.Index, 1)
	})
}

func TestFBXSkin(t *testing.T) {
	f := assimptest.NewFBX()
	node, bone := f.AddNode(0, "square", properties{"GeometricTranslation": vector{0, 0, 5}}), f.AddNode(0, "bone", nil)
	identity := mgl64.Ident4()
	cluster := f.AddObject(f.AddObject(addSquare(f, node), "Deformer", "skin", "Skin"), "Deformer", "cluster", "Cluster",
		assimptest.NewRecord("Indexes", []int32{2, 3}), assimptest.NewRecord("Weights", []float64{0.5, 0.5}),
		assimptest.NewRecord("Transform", identity[:]), assimptest.NewRecord("TransformLink", identity[:]))
	f.ConnectObjects(bone, cluster, "")
	f.AddCurves(f.AddClip("stretch", 0, 1), bone, "Lcl Translation", assimptest.Curve{Component: "d|Y", Seconds: []float64{0, 1}, Values: []float32{0, 3}, Flags: assimptest.Linear})
	checkFBX(t, f, func(t *testing.T, model *scene.Model) {
		assertBounds(t, model, 0, 1, vector{0, 0, 5}, vector{1, 4, 5}) // unweighted vertices do not move
		assertNoDiagnostics(t, model)
	})
}

func TestFBXBlendShapes(t *testing.T) {
	f := assimptest.NewFBX()
	deformer := f.AddObject(addSquare(f, f.AddNode(0, "square", nil)), "Deformer", "shapes", "BlendShape")
	addChannel := func(name string, percent float64, offset []float64) int64 {
		channel := f.AddObject(deformer, "Deformer", name, "BlendShapeChannel", assimptest.NewRecord("DeformPercent", percent))
		f.AddObject(channel, "Geometry", name, "Shape", assimptest.NewRecord("Indexes", []int32{2}), assimptest.NewRecord("Vertices", offset), assimptest.NewRecord("Normals", []float64{0, 0, 0}))
		return channel
	}
	addChannel("wide", 50, []float64{2, 0, 0})
	f.AddCurves(f.AddClip("grow", 0, 1), addChannel("tall", 0, []float64{0, 4, 0}), "DeformPercent",
		assimptest.Curve{Component: "d|DeformPercent", Seconds: []float64{0, 1}, Values: []float32{0, 100}, Flags: assimptest.Linear})
	checkFBX(t, f, func(t *testing.T, model *scene.Model) {
		assertSlice(t, "target names", model.Meshes[0].MorphTargetNames, "wide", "tall")
		assertBounds(t, model, scene.None, 0, vector{}, vector{2, 1, 0})
		assertBounds(t, model, 0, 0.25, vector{}, vector{2, 2, 0})
	})
}

func TestFBXCameraAndLight(t *testing.T) {
	f := assimptest.NewFBX()
	addSquare(f, f.AddNode(0, "square", nil))
	f.AddObject(f.AddNode(0, "eye", properties{"Lcl Translation": vector{0, 0, 9}, "Lcl Rotation": vector{0, 90, 0}}), "NodeAttribute", "", "Camera",
		properties{"FieldOfView": 90.0, "AspectWidth": 200.0, "AspectHeight": 100.0}.ToRecord())
	f.AddObject(f.AddNode(0, "lamp", properties{"Lcl Translation": vector{0.5, 0.5, 10}}), "NodeAttribute", "", "Light",
		properties{"LightType": 2, "Intensity": 1e5, "Color": vector{1, 0.5, 0}, "InnerAngle": 30.0, "OuterAngle": 60.0}.ToRecord())
	model := newReader(assimp.FBX).Open(t, f.EncodeText())
	assertCameraPose(t, model, vector{0, 0, 9}, vector{0, 0, -1})
	camera, light := model.Cameras[0], model.Lights[0]
	assertSlice(t, "names", []string{camera.Name, light.Name}, "eye", "lamp")
	assertNear(t, "view angle and aspect ratio", []float32{camera.ViewAngle, camera.AspectRatio}, float32(2*math.Atan(0.5)), 2)
	assertNear(t, "light", append(light.Color[:], light.Intensity, light.InnerCone, light.OuterCone), 1, 0.5, 0, 100, math.Pi/12, math.Pi/6)
}

func TestFBXErrors(t *testing.T) {
	f, read := assimptest.NewFBX(), newReader(assimp.FBX)
	f.AddNode(0, "empty", nil)
	read.AssertRejects(t, f.EncodeText(), 0, "the file contains no geometry")
	read.AssertRejects(t, strings.Replace(f.EncodeText(), "7400", "6100", 1), 0, "FBX versions before 7.1 (2011) are not supported")
	read.AssertRejects(t, f.EncodeBinary()[:200], 0, "FBX file rejected by Assimp: ")
}
