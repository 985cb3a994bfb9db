package config

import (
	"encoding/hex"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls"
)

const (
	maxResolution = 32768 // pixels
	// maxCoordinate is within the float32 range of model coordinates, and its square is finite in float64.
	maxCoordinate = 1e38
)

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
}

func parseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%q is not a finite number", text)
	}
	return value, nil
}

func parseNumberInRange(text string, minValue, maxValue float64) (float64, error) {
	value, err := parseNumber(text)
	if err == nil && (value < minValue || value > maxValue) {
		err = fmt.Errorf("%s is not between %s and %s", FormatNumber(value), FormatNumber(minValue), FormatNumber(maxValue))
	}
	return value, err
}

func parseInteger(text string, minValue, maxValue int) (int, error) {
	value, err := parseNumberInRange(text, float64(minValue), float64(maxValue))
	if err == nil && value != math.Trunc(value) {
		err = fmt.Errorf("%q is not an integer", text)
	}
	return int(value), err
}

// FormatNumber returns the shortest text that parses to value.
func FormatNumber(value float64) string {
	if magnitude := math.Abs(value); magnitude >= 1 && magnitude < 1e15 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value+0, 'g', -1, 64) // adding 0 turns -0 into 0
}

func parseSize(text string) (width, height int, err error) {
	dimensions := strings.Split(strings.ReplaceAll(strings.ToLower(text), "x", ","), ",")
	if len(dimensions) != 2 {
		return 0, 0, fmt.Errorf("%q is not a width and a height, as in 1920,1080", text)
	}
	if width, err = parseInteger(dimensions[0], 1, maxResolution); err == nil {
		height, err = parseInteger(dimensions[1], 1, maxResolution)
	}
	return width, height, err
}

func parseVector(text string, minValue, maxValue float64) (v mgl64.Vec3, err error) {
	parts := strings.Split(text, ",")
	if len(parts) != len(v) {
		return v, fmt.Errorf("%q is not three comma-separated numbers", text)
	}
	for i := 0; i < len(v) && err == nil; i++ {
		v[i], err = parseNumberInRange(parts[i], minValue, maxValue)
	}
	return v, err
}

func parsePoint(text string) (mgl64.Vec3, error) {
	return parseVector(text, -maxCoordinate, maxCoordinate)
}

// parseDirection parses a vector, without normalising it, or an axis such as -Z.
func parseDirection(text string) (mgl64.Vec3, error) {
	var axis controls.Axis
	if axis.Set(text) == nil && axis != controls.AutoAxis {
		return axis.ToVector(mgl64.Vec3{}), nil
	}
	v, err := parsePoint(text)
	if err == nil && v.Len() == 0 {
		err = fmt.Errorf("%q has zero length", text)
	}
	return v, err
}

func parseColor(text string) (mgl64.Vec3, error) {
	digits, isHex := strings.CutPrefix(text, "#")
	if !isHex {
		return parseVector(text, 0, 1)
	}
	rgb, err := hex.DecodeString(digits)
	if err != nil || len(rgb) != 3 {
		return mgl64.Vec3{}, fmt.Errorf("%q is not a colour such as #ff8000", text)
	}
	return mgl64.Vec3{float64(rgb[0]) / 255, float64(rgb[1]) / 255, float64(rgb[2]) / 255}, nil
}

// FormatVector returns v as an option value.
func FormatVector(v mgl64.Vec3) string {
	return FormatNumber(v[0]) + "," + FormatNumber(v[1]) + "," + FormatNumber(v[2])
}

// ExpandHome replaces a leading ~ in path with the home directory. The shell does not expand a ~ that follows
// "--flag=", or a ~ in a config file or script.
func ExpandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return home + path[1:], err
}
