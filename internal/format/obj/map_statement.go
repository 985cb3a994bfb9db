package obj

import (
	"math"
	"path"
	"strconv"
	"strings"

	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/scene"
)

// mapStatement is the argument of an MTL statement that names an image.
type mapStatement struct {
	path           string // relative to the model's directory, unless it is absolute
	texture        scene.Texture
	component      derived.Component // option -imfchan: the channel of a single-channel map
	base, gain     float32           // option -mm: a texel value maps to base + gain × value
	bumpMultiplier float32           // option -bm
	isEnvironment  bool              // option -type is present: the image is an environment map
}

func isMapKeyword(keyword string) bool {
	return strings.HasPrefix(keyword, "map_") && keyword != "map_aat" || keyword == "bump" || keyword == "norm" || keyword == "disp" || keyword == "decal" || keyword == "refl"
}

// parseMapStatement parses the options and the path in line. The path may contain spaces. directory is the MTL file's
// directory.
func parseMapStatement(line, directory string) *mapStatement {
	statement := &mapStatement{texture: scene.NewTexture(scene.None)}
	scale, offset, valueRange, bumpMultiplier := [3]float32{1, 1, 1}, [3]float32{}, [2]float32{0, 1}, [1]float32{1}
	line = trimPathComment(line)
	for hasOption := true; hasOption; {
		option, rest := splitToken(line)
		switch option = strings.ToLower(option); option {
		case "-s":
			line = consumeNumbers(rest, scale[:])
		case "-o":
			line = consumeNumbers(rest, offset[:])
		case "-bm":
			line = consumeNumbers(rest, bumpMultiplier[:])
		case "-mm":
			line = consumeNumbers(rest, valueRange[:])
		case "-t", "-boost", "-texres":
			line = consumeNumbers(rest, make([]float32, 3))
		case "-clamp", "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace":
			var value string
			value, line = splitToken(rest)
			statement.setWordOption(option, strings.ToLower(value))
		default:
			hasOption = false
		}
	}
	// The V offset is converted, because the UV origin is at the bottom left in MTL and at the top left in the scene.
	statement.texture.Scale, statement.texture.Offset = [2]float32{scale[0], scale[1]}, [2]float32{offset[0], 1 - scale[1] - offset[1]}
	statement.base, statement.gain, statement.bumpMultiplier = valueRange[0], valueRange[1], bumpMultiplier[0]
	statement.path = strings.Trim(line, `"`)
	if statement.path != "" && directory != "." && !strings.ContainsAny(statement.path[:1], `/\`) && !strings.Contains(statement.path, ":") {
		statement.path = path.Join(directory, statement.path)
	}
	return statement
}

func (s *mapStatement) setWordOption(option, value string) {
	switch option {
	case "-clamp":
		if value == "on" {
			s.texture.Sampler.WrapS, s.texture.Sampler.WrapT = scene.ClampToEdge, scene.ClampToEdge
		}
	case "-imfchan":
		s.component = map[string]derived.Component{"r": derived.Red, "g": derived.Green, "b": derived.Blue, "m": derived.Alpha, "l": derived.Luma}[value]
	case "-type":
		s.isEnvironment = true
	}
}

// getBaseName returns the file name in lower case.
func (s *mapStatement) getBaseName() string {
	return strings.ToLower(s.path[strings.LastIndexAny(s.path, `/\`)+1:])
}

func splitToken(line string) (token, rest string) {
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], strings.TrimLeft(line[end:], " \t")
	}
	return line, ""
}

// consumeNumbers parses up to len(values) numbers from the start of line into values, and returns the rest of line. It
// never consumes the last token, which is the path.
func consumeNumbers(line string, values []float32) (rest string) {
	for i := range values {
		token, rest := splitToken(line)
		value, err := strconv.ParseFloat(strings.Replace(token, ",", ".", 1), 32)
		if err != nil || rest == "" || !(math.Abs(value) < 1e30) {
			break
		}
		values[i], line = float32(value), rest
	}
	return line
}
