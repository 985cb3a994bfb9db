package collada

import (
	"strings"
	"testing"

	"orbitviewer/internal/format/assimp/assimptest"
	"orbitviewer/internal/scene"
)

func buildSampleDocument() string {
	return assimptest.BuildCOLLADA(`<!-- <a> --><library_images><image><data>00 ff</data></image></library_images>`+
		assimptest.BuildMaterial("<phong><diffuse><color> 1 1 1 </color></diffuse></phong>")+assimptest.BuildGeometry("g", "0 0 0", "0")+
		`<controller id="c"><morph source="#g">`+assimptest.BuildSource("t", "IDREF_array", "T", "g")+assimptest.BuildSource("w", "float_array", "W", "1")+
		`<targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/></targets></morph></controller><library_animations>`+
		assimptest.BuildAnimation("a", "n/r.ANGLE", "BEZIER", "0 1", "0 90", "0 0 1 1", "0 0 1 1")+assimptest.BuildAnimation("b", "w(0)", "STEP", "0 1", "0 1")+
		`</library_animations><animation_clip start="0" end="1"><instance_animation url="#a"/><instance_animation url="#b"/></animation_clip>`,
		`<node id='n'><rotate sid="r">0 0 1 0</rotate><instance_controller url="#c"/><![CDATA[<]]></node><node/>`)
}

func TestPreparedTextHasNoMorphOrAnimation(t *testing.T) {
	document, err := Prepare([]byte(buildSampleDocument()), new(scene.Report))
	if err != nil {
		t.Fatal(err)
	}
	for substring, isExpected := range map[string]bool{
		"<morph": false, "<channel": false, "<data>": false, "<color>1 1 1 1</color>": true, `<instance_controller url="#g"/>`: true, `<node id="$node1"/>`: true,
	} {
		if strings.Contains(string(document.Text), substring) != isExpected {
			t.Errorf("text contains %s: %t, expected %t; text: %s", substring, !isExpected, isExpected, document.Text)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	f.Add([]byte(buildSampleDocument()))
	f.Add([]byte(assimptest.BuildCOLLADA(assimptest.BuildGeometry("g", "0 0 0 1 0 0 1 1 0 0 1 0", "0 1 2 3", "2 1 0"), "")))
	f.Fuzz(func(t *testing.T, data []byte) {
		document, err := Prepare(data, new(scene.Report))
		if err != nil {
			return
		}
		for _, primitives := range document.Primitives {
			for _, primitive := range primitives {
				for corner := range primitive.CornerCount {
					primitive.Position.GetValue(corner) // panics for an index that is out of range
				}
			}
		}
		for _, clip := range document.Clips {
			for _, track := range clip.Tracks {
				if len(track.Times) == 0 || len(track.Transforms) != len(track.Times) && len(track.Weights) != len(track.Times)*len(document.Morphs[track.ID].Weights) {
					t.Errorf("%d times, %d transforms, %d weights", len(track.Times), len(track.Transforms), len(track.Weights))
				}
			}
		}
	})
}
