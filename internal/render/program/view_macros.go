package program

import (
	"fmt"
	"strings"

	"orbitviewer/internal/render/settings"
)

// defineViewMacros defines the macros that are specific to the UV checker view or to the colour-mapped scalar views.
func (v *Variant) defineViewMacros(w *defineWriter) {
	if v.View == settings.UVChecker {
		w.defineCheckerGlyphs()
	} else if v.View.IsScalar() {
		w.defineFlag("SCALAR_VIEW", true)
		w.defineFlag("SCALARS", v.Mesh.HasScalars)
		w.defineInteger("NO_VALUE_GRAY", settings.NoValueGray)
		w.defineInteger("BELOW_THRESHOLD_GRAY", settings.BelowThresholdGray)
		w.defineColorMap()
	}
}

func (w *defineWriter) defineColorMap() {
	var stops []string
	for _, stop := range settings.ListColorMap() {
		stops = append(stops, fmt.Sprintf("vec3(%d, %d, %d) / 255.0", stop.R, stop.G, stop.B))
	}
	fmt.Fprintf(w, "#define COLOR_MAP_STOPS vec3[](%s)\n", strings.Join(stops, ", "))
}

// checkerFont contains 5×7 pixel glyphs for the labels of the UV checker: A to H for the columns, and 1 to 8 for the
// rows.
const checkerFont = `
.###. ####. .#### ####. ##### ##### .###. #...# ..#.. .###. ####. ...#. ##### .###. ##### .###.
#...# #...# #.... #...# #.... #.... #...# #...# .##.. #...# ....# ..##. #.... #.... ....# #...#
#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...#
##### ####. #.... #...# ####. ####. #.### ##### ..#.. ...#. .###. #..#. ....# ####. ...#. .###.
#...# #...# #.... #...# #.... #.... #...# #...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...#
#...# #...# #.... #...# #.... #.... #...# #...# ..#.. .#... ....# ...#. ....# #...# ..#.. #...#
#...# ####. .#### ####. ##### #.... .###. #...# .###. ##### ####. ...#. ####. .###. ..#.. .###.`

// defineCheckerGlyphs packs each glyph of checkerFont into two 32-bit words, with one bit per pixel in row-major order.
func (w *defineWriter) defineCheckerGlyphs() {
	const glyphCount, glyphWidth = 16, 5
	var bitmaps [glyphCount]uint64
	for i, row := range strings.Fields(checkerFont) {
		for x, pixel := range row {
			if pixel == '#' {
				bitmaps[i%glyphCount] |= 1 << (i/glyphCount*glyphWidth + x)
			}
		}
	}
	var glyphs []string
	for _, bitmap := range bitmaps {
		glyphs = append(glyphs, fmt.Sprintf("uvec2(%du, %du)", uint32(bitmap), bitmap>>32))
	}
	fmt.Fprintf(w, "#define CHECKER_GLYPHS uvec2[](%s)\n", strings.Join(glyphs, ", "))
}
