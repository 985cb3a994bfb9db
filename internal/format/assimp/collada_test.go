package assimp_test

import (
	"encoding/hex"
	"image/color"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"orbitviewer/internal/format/assimp"
	"orbitviewer/internal/format/assimp/assimptest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

const squarePositions = "0 0 0 1 0 0 1 1 0 0 1 0"

func buildSquareLibrary() string {
	return "<library_geometries>" + assimptest.BuildGeometry("square", squarePositions, "0 1 2 3") + "</library_geometries>"
}

// buildSquareDocument returns a COLLADA document with elements and a square. The square's node has the ID "node", a
// translation with the SID "move" and a rotation with the SID "turn".
func buildSquareDocument(elements string) string {
	return assimptest.BuildCOLLADA(elements+buildSquareLibrary(),
		`<node id="node"><translate sid="move">0 0 0</translate><rotate sid="turn">0 0 1 0</rotate>`+assimptest.BuildInstance("square")+`</node>`)
}

func TestCOLLADANamesInstancesAndConventions(t *testing.T) {
	content := assimptest.BuildCOLLADA(`<asset><unit meter="0.0254"/><up_axis>Z_UP</up_axis></asset>`+buildSquareLibrary()+
		`<library_nodes><node id="part" name="Pi&#232;ce"><instance_geometry url="#square"/></node></library_nodes>`,
		`<node name="a > b"><instance_node url="#part"/></node><node id="id"><matrix>1 2 0 0 0 1 0 0 0 0 1 3 0 0 0 1</matrix><instance_node url="#part"/></node>`)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{content, utf16} {
		model := newReader(assimp.COLLADA).Open(t, content)
		assertSlice(t, "node names", listNodeNames(model), "a > b", "Pièce", "id", "Pièce")
		assertSlice(t, "format and mesh name", []string{model.Format, model.Meshes[0].Name}, "COLLADA 1.4.1", "square name")
		assertSlice(t, "unit and up axis", append(model.Up[:], model.MetresPerUnit), 0, 0, 1, 0.0254)
		formattest.AssertEqual(t, "mesh count", len(model.Meshes), 1)
		assertBounds(t, model, scene.None, 0, vector{}, vector{3, 1, 3})
		assertNoDiagnostics(t, model)
	}
}

func TestCOLLADAConcavePolygon(t *testing.T) {
	model := newReader(assimp.COLLADA).Open(t, assimptest.BuildCOLLADA(
		"<library_geometries>"+assimptest.BuildGeometry("arrow", "0 0 0 2 1 0 4 0 0 2 3 0", "0 1 2 3")+"</library_geometries>", `<node><instance_geometry url="#arrow"/></node>`))
	g, _ := formattest.GetFirstPrimitive(model)
	formattest.AssertEqual(t, "area", formattest.ComputeArea(g), 4)
}

func TestCOLLADAMaterials(t *testing.T) {
	for shader, expected := range map[string]struct {
		baseColor []float32
		features  scene.MaterialFeatures
	}{
		"<lambert><diffuse><color>\n 1 0.5 0 1</color></diffuse></lambert>":                                       {baseColor: []float32{1, 0.214, 0, 1}},
		"<phong><diffuse><color>0 1 0</color></diffuse><transparency><float> 0.5 </float></transparency></phong>": {baseColor: []float32{0, 1, 0, 0.5}},
		"<phong><diffuse><color>0 1 0 1</color></diffuse><transparency><float>0</float></transparency></phong>":   {baseColor: []float32{0, 1, 0, 1}},
		"<constant><emission><color>0 0 1 1</color></emission></constant>":                                        {[]float32{0, 0, 1, 1}, scene.Unlit},
	} {
		_, m := formattest.GetFirstPrimitive(newReader(assimp.COLLADA).Open(t, buildSquareDocument(assimptest.BuildMaterial(shader))))
		assertNear(t, shader, m.BaseColor[:], expected.baseColor...)
		formattest.AssertEqual(t, shader, m.Features, expected.features)
		formattest.AssertEqual(t, shader, m.Name, "paint")
	}
}

func TestCOLLADAImages(t *testing.T) {
	pixels := encodePNG(t, color.NRGBA{255, 0, 0, 128})
	for _, image := range []string{"<init_from>\n a%20b.png </init_from>", "<data>" + hex.EncodeToString([]byte(pixels)) + "</data>"} {
		const texture = `<texture texture="image" texcoord="uv"/>`
		content := buildSquareDocument(`<library_images><image id="image">` + image + `</image></library_images>` +
			assimptest.BuildMaterial("<lambert><diffuse>"+texture+"</diffuse><transparent>"+texture+"</transparent></lambert>"))
		model := newReader(assimp.COLLADA).OpenWithFiles(t, "model.dae", map[string]string{"model.dae": content, "a b.png": pixels})
		_, m := formattest.GetFirstPrimitive(model)
		if data, err := model.Images[m.Textures[scene.BaseColorMap].Image].Read(); err != nil || string(data) != pixels {
			t.Errorf("%s: data %q, error %v", image, data, err)
		}
		formattest.AssertEqual(t, "alpha mode", m.AlphaMode, scene.Blend)
		assertNoDiagnostics(t, model)
	}
}

func TestCOLLADAInterpolation(t *testing.T) {
	for animation, expectedX := range map[string]float64{
		assimptest.BuildAnimation("a", "node/move.X", "LINEAR", "0 2", "0 4"):                           2,
		assimptest.BuildAnimation("a", "node/move(0)", "STEP", "0 2", "0 4"):                            0,
		assimptest.BuildAnimation("a", "node/move.X", "BEZIER", "0 2", "0 4", "0 0 1.5 4", "0.5 2 2 4"): 2.75,
	} {
		model := newReader(assimp.COLLADA).Open(t, buildSquareDocument("<library_animations>"+animation+"</library_animations>"))
		assertBounds(t, model, 0, 1, vector{expectedX, 0, 0}, vector{expectedX + 1, 1, 0})
	}
}

func TestCOLLADAClips(t *testing.T) {
	animations := "<library_animations>" + assimptest.BuildAnimation("move", "node/move.Z", "LINEAR", "0 8", "0 8") +
		assimptest.BuildAnimation("turn", "node/turn.ANGLE", "LINEAR", "0 4", "0 720") + assimptest.BuildAnimation("other", "absent/move.X", "LINEAR", "0", "0") + "</library_animations>"
	model := newReader(assimp.COLLADA).Open(t, buildSquareDocument(animations))
	formattest.AssertEqual(t, "clip count", len(model.Clips), 1)
	assertBounds(t, model, 0, 1, vector{-1, -1, 1}, vector{0, 0, 1})
	formattest.AssertDiagnostic(t, model.Report, `the animation of "absent/move.X" is ignored: the target does not exist`)

	model = newReader(assimp.COLLADA).Open(t, buildSquareDocument(animations+`<library_animation_clips>`+
		`<animation_clip name="middle" start="2" end="5"><instance_animation url="#move"/></animation_clip>`+
		`<animation_clip id="spin"><instance_animation url="#turn"/></animation_clip></library_animation_clips>`))
	assertSlice(t, "clip names", []string{model.Clips[0].Name, model.Clips[1].Name}, "middle", "spin")
	assertNear(t, "start time and durations", []float64{model.Clips[0].StartTime, model.Clips[0].Duration, model.Clips[1].Duration}, 2, 3, 4)
	assertBounds(t, model, 0, 1, vector{0, 0, 3}, vector{1, 1, 3})
}

func TestCOLLADASkinOfMorphWithTwoMaterials(t *testing.T) {
	geometries := assimptest.BuildGeometry("base", squarePositions, "0 1 2", "0 2 3") + assimptest.BuildGeometry("wide", "0 0 0 1 0 0 1 1 0 -4 1 0", "0 1 2", "0 2 3")
	morph := `<controller id="morph"><morph source="#base">` + assimptest.BuildSource("targets", "IDREF_array", "MORPH_TARGET", "wide") +
		assimptest.BuildSource("weights", "float_array", "MORPH_WEIGHT", "0.25") +
		`<targets><input semantic="MORPH_TARGET" source="#targets"/><input semantic="MORPH_WEIGHT" source="#weights"/></targets></morph></controller>`
	skin := `<controller id="skin"><skin source="#morph">` + assimptest.BuildSource("joints", "Name_array", "JOINT", "bone") +
		assimptest.BuildSource("poses", "float_array", "TRANSFORM", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1") + assimptest.BuildSource("influences", "float_array", "WEIGHT", "1") +
		`<joints><input semantic="JOINT" source="#joints"/><input semantic="INV_BIND_MATRIX" source="#poses"/></joints><vertex_weights count="4">` +
		`<input semantic="JOINT" source="#joints" offset="0"/><input semantic="WEIGHT" source="#influences" offset="1"/><vcount> 0 0 1 1</vcount><v> 0 0 0 0</v></vertex_weights></skin></controller>`
	model := newReader(assimp.COLLADA).Open(t, assimptest.BuildCOLLADA(
		"<library_geometries>"+geometries+"</library_geometries><library_controllers>"+morph+skin+"</library_controllers>"+
			"<library_animations>"+assimptest.BuildAnimation("grow", "weights(0)", "LINEAR", "0 1", "0 1")+"</library_animations>",
		`<node sid="bone" name="bone"/><node id="rig"><node sid="bone" name="Bone"><translate>0 2 0</translate></node></node>`+
			`<node name="body"><instance_controller url="#skin"><skeleton>#rig</skeleton></instance_controller></node>`))
	assertSlice(t, "node names", listNodeNames(model), "bone", "rig", "Bone", "body")
	assertSlice(t, "target names", model.Meshes[0].MorphTargetNames, "wide name")
	assertBounds(t, model, scene.None, 0, vector{-1, 0, 0}, vector{1, 3, 0})
	assertBounds(t, model, 0, 0.5, vector{-2, 0, 0}, vector{1, 3, 0})
	assertNoDiagnostics(t, model)
}

func TestCOLLADACamerasAndLights(t *testing.T) {
	model := newReader(assimp.COLLADA).Open(t, assimptest.BuildCOLLADA(buildSquareLibrary()+
		`<library_cameras><camera id="camera"><optics><technique_common><perspective><yfov>60</yfov><aspect_ratio>1.5</aspect_ratio></perspective></technique_common></optics></camera>`+
		`<camera id="orthographic"><optics><technique_common><orthographic><xmag>4</xmag><aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>9</zfar></orthographic></technique_common></optics></camera></library_cameras>`+
		`<library_lights><light id="sun"><technique_common><directional><color> 1 1 1</color></directional></technique_common></light></library_lights>`,
		`<node><instance_geometry url="#square"/><instance_light url="#sun"/><instance_light url="#sun"/></node><node><translate>1 2 3</translate><instance_camera url="#camera"/><instance_camera url="#orthographic"/></node>`))
	assertCameraPose(t, model, vector{1, 2, 3}, vector{0, 0, -1})
	assertNear(t, "view angle and intensities", []float32{model.Cameras[0].ViewAngle, model.Lights[0].Intensity, model.Lights[1].Intensity}, math.Pi/3, 0.75, 0.75)
	orthographic := model.Cameras[1]
	assertNear(t, "orthographic camera", []float32{orthographic.HalfWidth, orthographic.HalfHeight, orthographic.Near, orthographic.Far}, 4, 2, 1, 9)
}

func TestCOLLADAErrors(t *testing.T) {
	read, content := newReader(assimp.COLLADA), buildSquareDocument("")
	read.AssertRejects(t, content[:len(content)/2], 0, "XML is truncated")
	read.AssertRejects(t, "<COLLADA>\n<a></b></COLLADA>", 0, `line 2: malformed XML: end tag "b" does not match the start tag "a"`)
	read.AssertRejects(t, "<html/>", 0, "the COLLADA element is missing")
	read.AssertRejects(t, strings.Replace(content, "<p>0 1 2 3", "<p>0 1 2 9", 1), 0, "COLLADA file rejected by Assimp: ")
}
