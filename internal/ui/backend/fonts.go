package backend

import (
	"slices"
	"unicode"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"

	"orbitviewer/internal/base/sanitize"
)

const (
	// FontSize is the size of body text, in points (pixels before display scaling).
	FontSize = 15
	// MaxTextByteCount is the length in bytes to which PrepareText truncates its input.
	MaxTextByteCount = 4096

	maxFallbackFontCount  = 8  // limit on len(Fonts.fallbackFiles)
	maxSearchedBlockCount = 32 // limit on len(Fonts.searchedBlocks)
	blockShift            = 7  // a block is 1 << blockShift consecutive code points; at most one font search runs per block
)

// Fonts contains the two embedded fonts. Fallback system fonts are merged only into Regular, so text from a model
// file, which may contain any character, must be drawn with Regular.
type Fonts struct {
	Regular, Medium *imgui.Font

	missingRune    rune // the character that addFallbackFont searches for next; 0 if there is none
	searchedBlocks map[rune]bool
	fallbackFiles  map[fontFile]bool
}

func (f *Fonts) loadEmbeddedFonts(atlas *imgui.FontAtlas) {
	atlas.SetTexDesiredFormat(imgui.TextureFormatAlpha8)
	atlas.SetFlags(imgui.FontAtlasFlagsNoMouseCursors)
	addFont := func(data []byte) *imgui.Font {
		config := imgui.NewFontConfig()
		defer config.Destroy()
		config.SetFontDataOwnedByAtlas(false)
		config.SetPixelSnapH(false)
		config.SetRasterizerMultiply(1.15) // increases glyph alpha, because blending in sRGB makes light text on a dark background look too thin
		return atlas.AddFontFromMemoryTTFV(uintptr(unsafe.Pointer(&data[0])), int32(len(data)), FontSize, config, nil)
	}
	// Regular is added last, because ImGui merges a fallback font into the most recently added font.
	f.Medium, f.Regular = addFont(gomedium.TTF), addFont(goregular.TTF)
	f.searchedBlocks, f.fallbackFiles = map[rune]bool{}, map[fontFile]bool{}
	imgui.CurrentIO().SetFontDefault(f.Regular)
}

// PrepareText truncates text to MaxTextByteCount, escapes its control characters and newlines, and converts
// right-to-left words to visual order. If Regular lacks a glyph for a character, it also requests a fallback font search.
func (f *Fonts) PrepareText(text string) string {
	text, isPrintableASCII := text[:min(len(text), MaxTextByteCount)], true
	for _, r := range text {
		isPrintableASCII = isPrintableASCII && r >= ' ' && r <= '~'
		if r > unicode.MaxLatin1 && f.missingRune == 0 && !f.searchedBlocks[r>>blockShift] && unicode.IsGraphic(r) && !f.hasGlyph(r) {
			f.missingRune = r
		}
	}
	if isPrintableASCII {
		return text
	}
	return toVisualOrder(sanitize.EscapeLine(text))
}

func (f *Fonts) hasGlyph(r rune) bool { return f.Regular.IsGlyphInFont(imgui.Wchar(r)) }

// toVisualOrder reverses each sequence of right-to-left words, since ImGui lays out all text from left to right.
func toVisualOrder(text string) string {
	isRightToLeft := func(r rune) bool { return unicode.In(r, unicode.Hebrew, unicode.Arabic) && !unicode.IsDigit(r) }
	runes := []rune(text)
	for first := 0; first < len(runes); first++ {
		last := first
		for i := first; isRightToLeft(runes[first]) && i < len(runes) && (runes[i] == ' ' || isRightToLeft(runes[i])); i++ {
			if runes[i] != ' ' {
				last = i
			}
		}
		slices.Reverse(runes[first : last+1])
		first = last
	}
	return string(runes)
}

// addFallbackFont merges a system font that contains missingRune into Regular. It reports whether it performed a search,
// even an unsuccessful one. It must be called between frames.
func (f *Fonts) addFallbackFont(atlas *imgui.FontAtlas) (hasSearched bool) {
	r := f.missingRune
	if r == 0 || len(f.searchedBlocks) == maxSearchedBlockCount {
		return false
	}
	f.missingRune, f.searchedBlocks[r>>blockShift] = 0, true
	// An unreadable font file fails an ImGui assertion. With a nil assert handler, ImGui skips the file instead.
	imgui.SetAssertHandler(nil)
	defer imgui.SetAssertHandler(func(expression, file string, line int) {
		panic(imgui.AssertionError{Expression: expression, File: file, Line: line})
	})
	for _, file := range findSystemFonts(r) {
		if f.fallbackFiles[file] || len(f.fallbackFiles) == maxFallbackFontCount || f.hasGlyph(r) {
			continue
		}
		f.fallbackFiles[file] = true
		config := imgui.NewFontConfig()
		config.SetMergeMode(true)
		config.SetFlags(imgui.FontFlagsNoLoadError)
		config.SetFontNo(uint32(file.index))
		atlas.AddFontFromFileTTFV(file.path, FontSize*chooseFallbackScale(r), config, nil)
		config.Destroy()
		imgui.InternalImFontAtlasFontDiscardBakes(atlas, f.Regular, 0) // discards the per-size glyph caches, which record r as missing
	}
	return true
}

// chooseFallbackScale returns the size multiplier of the fallback font for r. ImGui scales a font by its line height.
// CJK fonts have a large line height, so their glyphs would be too small at a multiplier of 1.
func chooseFallbackScale(r rune) float32 {
	if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
		return 1.2
	}
	return 1
}
