package text

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func assertMatchesStrconv(t *testing.T, token string) {
	actual, err := ParseFloat([]byte(token))
	expected, expectedErr := strconv.ParseFloat(token, 64)
	if (err == nil) != (expectedErr == nil) || math.Abs(actual-expected) > 4e-16*math.Abs(expected) {
		t.Fatalf("%q: result is %v, %v; expected %v, %v", token, actual, err, expected, expectedErr)
	}
}

func TestParseFloatMatchesStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		value := random.NormFloat64() * math.Pow10(random.IntN(60)-30)
		assertMatchesStrconv(t, strconv.FormatFloat(value, "eEfg"[random.IntN(4)], random.IntN(22)-1, 64))
	}
}

func FuzzParseFloat(f *testing.F) {
	for _, seed := range []string{"", "-", ".", "1.", "-.5", "+1e+05", "1e", "1e-400", "1e999", "nan", "18446744073709551616", "1.5x"} {
		f.Add(seed)
	}
	f.Fuzz(assertMatchesStrconv)
}
