package text

import (
	"fmt"
	"testing"
)

func TestReadFloatDistinguishesNonFiniteSpellingsFromComments(t *testing.T) {
	for token, expected := range map[string]string{
		"-nan(ind)": "NaN", "1.#QNAN0": "NaN", "-1.#IND00": "NaN", "1.#INF": "NaN", "1.#J": "NaN",
		"1.5#maintenance": "1.5", "1.#comment": "1", "banana": `"banana" is not a number`,
	} {
		scanner := Scanner{data: []byte(token + "\n")}
		value, err := scanner.ReadFloat()
		actual := fmt.Sprint(value)
		if err != nil {
			actual = err.Error()
		}
		if actual != expected {
			t.Errorf("ReadFloat(%q) = %s, expected %s", token, actual, expected)
		}
	}
}
