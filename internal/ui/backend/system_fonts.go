package backend

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// fontFile identifies a font on disk.
type fontFile struct {
	path  string
	index int // index of the font in a collection file (.ttc)
}

// findSystemFonts returns the fonts that may contain r, in order of preference.
func findSystemFonts(r rune) (files []fontFile) {
	switch runtime.GOOS {
	case "darwin":
		return []fontFile{{path: "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"}, {path: "/System/Library/Fonts/Apple Symbols.ttf"}}
	case "windows":
		for _, name := range []string{"segoeui.ttf", "msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "LeelawUI.ttf", "seguisym.ttf"} {
			files = append(files, fontFile{path: filepath.Join(os.Getenv("SystemRoot"), "Fonts", name)})
		}
		return files
	}
	return queryFontconfig(r)
}

// queryFontconfig returns the font that fc-match selects for r, or nil if fc-match is not installed or fails.
func queryFontconfig(r rune) []fontFile {
	output, err := exec.Command("fc-match", "--format=%{index} %{file}", fmt.Sprintf("sans-serif:color=false:outline=true:charset=%x", r)).Output()
	if err != nil {
		return nil
	}
	indexText, path, _ := strings.Cut(string(output), " ")
	index, _ := strconv.Atoi(indexText)
	return []fontFile{{path, index & 0xffff}} // the upper 16 bits select a named instance of a variable font
}
