package cadtest

import (
	"fmt"
	"strings"
)

// IGESEntity is a directory entry and its parameters. The pointer to the entity at index i is 2i+1.
type IGESEntity struct {
	Type       int
	Status     string // 8 digits; "" for a visible, independent entity
	Color      int    // a predefined colour from 1 to 8, or the negated pointer to a colour definition entity
	Parameters string
}

// IGESSquare is the parameters of a B-spline surface (type 128): the unit square at z = 0.
const IGESSquare = "1,1,1,1,0,0,1,0,0,0.,0.,1.,1.,0.,0.,1.,1.,1.,1.,1.,1.,0.,0.,0.,1.,0.,0.,0.,1.,0.,1.,1.,0.,0.,1.,0.,1."

// splitRecords splits text after commas into lines of at most 64 columns, the width of the parameter data field.
func splitRecords(text string) (lines []string) {
	for len(text) > 64 {
		end := strings.LastIndexByte(text[:64], ',') + 1
		lines, text = append(lines, text[:end]), text[end:]
	}
	return append(lines, text)
}

// BuildIGES returns a file that contains entities, with lengths in inches.
func BuildIGES(entities ...IGESEntity) string {
	// The section letters are S (start), G (global), D (directory entry), P (parameter data) and T (terminate).
	sections := map[rune][]string{
		'S': {""}, 'G': splitRecords("1H,,1H;,1Ha,1Ha,1Ha,1Ha,32,38,6,308,15,1Ha,1.,1,4HINCH,1,1.,15H20200102.000000,1.E-6,10.,1Ha,1Ha,11,0;"),
	}
	for i, e := range entities {
		lines := splitRecords(fmt.Sprintf("%d,%s;", e.Type, e.Parameters))
		sections['D'] = append(sections['D'],
			fmt.Sprintf("%8d%8d%8d%8d%8d%8d%8d%8d%08s", e.Type, len(sections['P'])+1, 0, 0, 0, 0, 0, 0, e.Status),
			fmt.Sprintf("%8d%8d%8d%8d%8d", e.Type, 0, e.Color, len(lines), 0))
		for _, line := range lines {
			sections['P'] = append(sections['P'], fmt.Sprintf("%-64s%8d", line, 2*i+1))
		}
	}
	sections['T'] = []string{fmt.Sprintf("S%7dG%7dD%7dP%7d", 1, len(sections['G']), len(sections['D']), len(sections['P']))}
	var text strings.Builder
	for _, letter := range "SGDPT" {
		for i, line := range sections[letter] {
			fmt.Fprintf(&text, "%-72s%c%7d\n", line, letter, i+1)
		}
	}
	return text.String()
}
