package radix

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func TestSortEntriesIsStable(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, 1000, 200_003} {
		input, output := make([]Entry, count), make([]Entry, count)
		for i := range input {
			input[i] = NewEntry(random.Uint32()&0xc0300c03, random.Uint32()) // few distinct keys, with bits in each digit
		}
		expected := slices.Clone(input)
		slices.SortStableFunc(expected, func(a, b Entry) int { return cmp.Compare(a>>32, b>>32) })
		if SortEntries(output, input); !slices.Equal(output, expected) {
			t.Errorf("%d entries differ from a stable sort", count)
		}
	}
}
