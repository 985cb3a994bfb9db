package source

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// DecodeName returns name if it is valid UTF-8, and otherwise decodes it as Windows-1252.
func DecodeName(name string) string { return decodeLegacyName(name, charmap.Windows1252) }

func decodeLegacyName(name string, codePage *charmap.Charmap) string {
	if !utf8.ValidString(name) {
		name, _ = codePage.NewDecoder().String(name) // a code page decodes every byte
	}
	return name
}

// normalizeName returns name as UTF-8 in Unicode normalisation form C, so that names that differ only in encoding or
// normalisation compare equal.
func normalizeName(name string) string { return norm.NFC.String(DecodeName(name)) }

// toFoldedName returns normalizeName(name) in lower case, for case-insensitive comparison.
func toFoldedName(name string) string { return strings.ToLower(normalizeName(name)) }

// directoryListing finds the entries of a directory by their exact name or by the result of toFoldedName.
type directoryListing struct {
	hasName           map[string]bool
	namesByFoldedName map[string]string
}

func newDirectoryListing(names []string) *directoryListing {
	l := &directoryListing{hasName: make(map[string]bool, len(names)), namesByFoldedName: make(map[string]string, len(names))}
	for _, name := range names {
		l.hasName[name] = true
		if foldedName := toFoldedName(name); l.namesByFoldedName[foldedName] == "" {
			l.namesByFoldedName[foldedName] = name
		}
	}
	return l
}

// findName returns the entry that matches name, or "".
func (l *directoryListing) findName(name string) string {
	if l.hasName[name] {
		return name
	}
	return l.namesByFoldedName[toFoldedName(name)]
}
