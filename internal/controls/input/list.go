package input

import (
	"fmt"
	"strings"
)

const (
	noneName  = "none"
	commaName = "COMMA" // name of the comma key in a comma-separated list
)

func isNone(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || strings.EqualFold(text, noneName)
}

// Chords is a list of keys, as a flag value: "Up,Ctrl+K", or "none".
type Chords []Chord

func (l Chords) String() string { return joinList(l) }

// Set replaces the list.
func (l *Chords) Set(text string) error { return setList(l, text, ParseChord) }

// Buttons is a list of mouse bindings, as a flag value: "middle,Shift+left", or "none".
type Buttons []ButtonChord

func (l Buttons) String() string { return joinList(l) }

// Set replaces the list.
func (l *Buttons) Set(text string) error { return setList(l, text, ParseButton) }

func joinList[T fmt.Stringer](list []T) string {
	if len(list) == 0 {
		return noneName
	}
	names := make([]string, len(list))
	for i, item := range list {
		names[i] = strings.ReplaceAll(item.String(), ",", commaName)
	}
	return strings.Join(names, ",")
}

func setList[L ~[]T, T fmt.Stringer](list *L, text string, parse func(string) (T, error)) error {
	var parsed L
	if !isNone(text) {
		for name := range strings.SplitSeq(text, ",") {
			item, err := parse(name)
			if err != nil {
				return err
			}
			parsed = append(parsed, item)
		}
	}
	*list = parsed
	return nil
}
