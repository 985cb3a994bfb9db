package threemf

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format/builder"
	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// layerResourcesXML defines these groups:
//
//	1: red and translucent red base materials
//	2: blue, half-transparent green, and white colours
//	4: the UVs of a square, on an image whose left half is green and whose right half is transparent
//	5: group 4 with U doubled, and with the tile style "none"
//	6: group 4 with U and V swapped
const layerResourcesXML = `<basematerials id="1"><base name="red" displaycolor="#FF0000"/><base name="glass" displaycolor="#FF000080"/></basematerials>` +
	`<colorgroup id="2"><color color="#0000FF"/><color color="#00FF0080"/><color color="#FFFFFF"/></colorgroup>` +
	`<texture2d id="3" path="/3D/half.png" filter="nearest"/><texture2d id="7" path="half.png" filter="nearest" tilestyleu="none"/>` +
	`<texture2dgroup id="4" texid="3"><tex2coord u="0" v="0"/><tex2coord u="1" v="0"/><tex2coord u="0" v="1"/></texture2dgroup>` +
	`<texture2dgroup id="5" texid="7"><tex2coord u="0" v="0"/><tex2coord u="2" v="0"/><tex2coord u="0" v="1"/></texture2dgroup>` +
	`<texture2dgroup id="6" texid="3"><tex2coord u="0" v="0"/><tex2coord u="0" v="1"/><tex2coord u="1" v="0"/></texture2dgroup>`

// openLayeredTriangle imports the triangle (0, 0), (1, 0), (0, 1) with a <multiproperties> that has the given XML
// attributes. entries contains the pindices attribute for each corner.
func openLayeredTriangle(t *testing.T, attributes string, entries [3]string) *scene.Model {
	t.Helper()
	texture, encoded := image.NewNRGBA(image.Rect(0, 0, 2, 1)), new(strings.Builder)
	texture.SetNRGBA(0, 0, color.NRGBA{0, 255, 0, 255})
	if err := png.Encode(encoded, texture); err != nil {
		t.Fatal(err)
	}
	resources := fmt.Sprintf(`%s<multiproperties id="9" %s><multi pindices="%s"/><multi pindices="%s"/><multi pindices="%s"/></multiproperties>%s`, layerResourcesXML,
		attributes, entries[0], entries[1], entries[2], strings.Replace(triangleXML, `v3="3"`, `v3="2" pid="9" p1="0" p2="1" p3="2"`, 1))
	return importer.Open(t, ft.BuildZip(t, map[string]string{"3D/root.model": buildPartXML(resources, itemXML), "3D/half.png": encoded.String()}))
}

// sampleBakedImage returns the baked texel at position (x, y) on the first triangle.
func sampleBakedImage(t *testing.T, model *scene.Model, x, y float32) builder.Color {
	t.Helper()
	g, material := ft.GetFirstPrimitive(model)
	encoded, err := imagefile.ReadEncoded(model.Images[material.Textures[scene.BaseColorMap].Image].Read)
	texels := make([]byte, 4*encoded.Width*encoded.Height)
	if err := cmp.Or(err, imagefile.Decode(encoded.Data, texels)); err != nil {
		t.Fatal(err)
	}
	uv := g.UVs[0][g.Indices[0]].Mul(1 - x - y).Add(g.UVs[0][g.Indices[1]].Mul(x)).Add(g.UVs[0][g.Indices[2]].Mul(y))
	return builder.Color(texels[4*(int(uv[1]*float32(encoded.Height))*encoded.Width+int(uv[0]*float32(encoded.Width))):])
}

func TestBlendsColorLayersInLinearSpace(t *testing.T) {
	g, material := ft.GetFirstPrimitive(openLayeredTriangle(t, `pids="1 2"`, [3]string{"0", "0 1", "0 2 7"}))
	ft.AssertEqual(t, "colours", fmt.Sprint(g.ByteColors), "[[0 0 255 255] [187 188 0 255] [255 255 255 255]]")
	ft.AssertEqual(t, "alpha mode", material.AlphaMode, scene.Opaque)
	g, material = ft.GetFirstPrimitive(openLayeredTriangle(t, `pids="1 2"`, [3]string{"1 1", "1 1", "1 1"}))
	ft.AssertEqual(t, "alpha over a translucent material", g.ByteColors[0][3], 192)
	ft.AssertEqual(t, "alpha mode of a translucent material", material.AlphaMode, scene.Blend)
}

func TestBakesTextureLayers(t *testing.T) {
	red, green, blue, black := builder.Color{255, 0, 0, 255}, builder.Color{0, 255, 0, 255}, builder.Color{0, 0, 255, 255}, builder.Color{0, 0, 0, 255}
	for attributes, testCase := range map[string]struct {
		entries  [3]string
		expected map[mgl32.Vec2]builder.Color
	}{
		`pids="1 4"`:                         {[3]string{"0 0", "0 1", "0 2"}, map[mgl32.Vec2]builder.Color{{0.2, 0.2}: green, {0.7, 0.2}: red}},
		`pids="1 4" blendmethods="multiply"`: {[3]string{"0 0", "0 1", "0 2"}, map[mgl32.Vec2]builder.Color{{0.2, 0.2}: green, {0.7, 0.2}: red}},
		`pids="2 4" blendmethods="multiply"`: {[3]string{"0 0", "0 1", "0 2"}, map[mgl32.Vec2]builder.Color{{0.2, 0.2}: black}},
		`pids="4 2"`:                         {[3]string{"0 1", "1 1", "2 1"}, map[mgl32.Vec2]builder.Color{{0.2, 0.2}: green, {0.7, 0.2}: {0, 188, 0, 255}}},
		`pids="2 5"`:                         {[3]string{"0 0", "0 1", "0 2"}, map[mgl32.Vec2]builder.Color{{0.2, 0.2}: green, {0.3, 0.2}: blue, {0.6, 0.2}: blue}},
		`pids="1 5 6"`:                       {[3]string{"0 0 0", "0 1 1", "0 2 2"}, map[mgl32.Vec2]builder.Color{{0.2, 0.6}: green, {0.3, 0.6}: red, {0.6, 0.2}: green}},
		`pids="2 4" blendmethods="mix"`:      {[3]string{"0 0", "2 1", "0 2"}, map[mgl32.Vec2]builder.Color{{0.2, 0.2}: green, {0.6, 0.2}: {153, 153, 255, 255}}},
	} {
		model := openLayeredTriangle(t, attributes, testCase.entries)
		for point, expected := range testCase.expected {
			ft.AssertEqual(t, fmt.Sprint(attributes, " at ", point), sampleBakedImage(t, model, point[0], point[1]), expected)
		}
		ft.AssertEqual(t, attributes+": diagnostic count", len(model.Report.ListDiagnostics()), 0)
	}
}

func TestInvalidLayersUseDefaultColor(t *testing.T) {
	for attributes, entry := range map[string]string{`pids="1 99"`: "0 0", `pids="1 2"`: "0 3", `pids="9"`: "0", `pids=""`: "0"} {
		model := openLayeredTriangle(t, attributes, [3]string{entry, entry, entry})
		_, material := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, attributes, material.Name, "default")
		ft.AssertDiagnostic(t, model.Report, "missing or unsupported properties")
	}
}

func TestAtlasChartsAreDisjointAndWithinSizeLimit(t *testing.T) {
	random, stack := rand.New(rand.NewPCG(1, 2)), new(layerStack)
	for range 200 {
		stack.atlas.charts = append(stack.atlas.charts, chart{texelCounts: mgl32.Vec2{random.Float32(), random.Float32()}.Mul(maxChartSize)})
	}
	r := reader{src: source.NewFromBytes(t.Context(), "model", nil, source.Limits{})}
	if err := r.packAtlas(stack); err != nil || max(stack.atlas.size.X, stack.atlas.size.Y) > maxAtlasSize {
		t.Fatalf("size %v, error %v", stack.atlas.size, err)
	}
	for i, c := range stack.atlas.charts {
		cell := c.bounds.Inset(-chartGutter)
		if !cell.In(image.Rectangle{Max: stack.atlas.size}) || slices.ContainsFunc(stack.atlas.charts[:i], func(other chart) bool { return cell.Overlaps(other.bounds.Inset(-chartGutter)) }) {
			t.Fatalf("chart %d at %v overlaps another chart, or is outside the atlas", i, c.bounds)
		}
	}
}

func TestMixesCompositeMaterials(t *testing.T) {
	for values, expected := range map[string]builder.Color{"0.1 0.3": {137, 0, 225, 255}, "0 0": {188, 0, 188, 255}, "0.5": {255, 0, 0, 255}} {
		_, material := ft.GetFirstPrimitive(importer.Open(t, buildPackage(t, buildPartXML(
			`<basematerials id="2"><base displaycolor="#0000FF"/><base displaycolor="#FF0000"/></basematerials>`+
				`<compositematerials id="3" matid="2" matindices="1 0"><composite values="`+values+`"/></compositematerials>`+strings.Replace(triangleXML, `id="1"`, `id="1" pid="3"`, 1), itemXML))))
		ft.AssertEqual(t, values, material.BaseColor, builder.NewMatteMaterial("", expected).BaseColor)
	}
}
