package text

import "strconv"

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// ParseFloat is strconv.ParseFloat with ParseFloatPrefix as a fast path for plain decimal numbers.
func ParseFloat(token []byte) (float64, error) {
	if value, length := ParseFloatPrefix(token); length > 0 && length == len(token) {
		return value, nil
	}
	return strconv.ParseFloat(string(token), 64)
}

// ParseFloatPrefix parses the decimal number at the start of data with one multiplication or division (Clinger, 1990).
// The result is correctly rounded for up to 15 digits, and within 1 unit in the last place for up to 19 digits. length
// is 0 if data does not start with such a number, or if its power of ten is not in powersOfTen.
func ParseFloatPrefix(data []byte) (value float64, length int) {
	const maxDigitCount = 19
	offset, isNegative := parseSign(data, 0)
	start := offset
	mantissa, offset := parseDigits(data, offset, 0)
	digitCount, exponent := offset-start, 0
	if offset < len(data) && data[offset] == '.' {
		start = offset + 1
		mantissa, offset = parseDigits(data, start, mantissa)
		digitCount, exponent = digitCount+offset-start, start-offset
	}
	if digitCount == 0 || digitCount > maxDigitCount {
		return 0, 0
	}
	if offset < len(data) && data[offset]|0x20 == 'e' {
		start, isNegative := parseSign(data, offset+1)
		var power uint64
		if power, offset = parseDigits(data, start, 0); offset == start || offset-start > 3 {
			return 0, 0
		}
		if isNegative {
			exponent -= int(power)
		} else {
			exponent += int(power)
		}
	}
	switch value = float64(mantissa); {
	case exponent <= -len(powersOfTen) || exponent >= len(powersOfTen):
		return 0, 0
	case exponent < 0:
		value /= powersOfTen[-exponent]
	default:
		value *= powersOfTen[exponent]
	}
	if isNegative {
		value = -value
	}
	return value, offset
}

func parseSign(data []byte, offset int) (next int, isNegative bool) {
	if offset < len(data) && (data[offset] == '-' || data[offset] == '+') {
		return offset + 1, data[offset] == '-'
	}
	return offset, false
}

// parseDigits computes value = 10 × value + digit for each decimal digit at offset. It returns the final value and the
// offset after the digits.
func parseDigits(data []byte, offset int, value uint64) (uint64, int) {
	for ; uint(offset) < uint(len(data)); offset++ {
		digit := data[offset] - '0'
		if digit > 9 {
			break
		}
		value = value*10 + uint64(digit)
	}
	return value, offset
}
