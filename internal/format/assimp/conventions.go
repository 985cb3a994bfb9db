package assimp

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// convertConventions sets the format version, metadata, unit and up axis. Assimp stores a conversion to metres and Y-up
// in the root node's transform. The converter omits the root node, so the model retains the file's coordinates.
func (c *converter) convertConventions() error {
	numbers, texts := readMetadata(c.imported)
	generator := texts["SourceAsset_Generator"]
	c.isBlender = strings.HasPrefix(generator, "Blender")
	c.AddMetadata("generator", generator)
	c.AddMetadata("copyright", texts["SourceAsset_Copyright"])
	for _, key := range []string{"Title", "Author", "Comments", "Created", "Modified"} {
		c.AddMetadata(strings.ToLower(key), texts[key])
	}
	root := toMatrix(&c.imported.mRootNode.mTransformation)
	switch rootScale := root.Col(0).Len(); c.format {
	case FBX:
		if version, err := strconv.Atoi(texts["SourceAsset_FormatVersion"]); err == nil {
			c.Format = fmt.Sprintf("FBX %d.%d", version/1000, version%1000/100)
		}
		c.AddMetadata("application", source.DecodeName(c.fbxFile.Application))
		c.setUnit(numbers["UnitScaleFactor"] / 100) // UnitScaleFactor is in centimetres per unit
		c.convertFBXAxes(numbers)
	case COLLADA:
		c.Format = strings.TrimSpace(fmt.Sprintf("COLLADA %.10s", c.document.Version))
		c.setUnit(rootScale)
		for axis := range 3 {
			if root.At(1, axis) > 0 {
				c.Up = newAxis(float64(axis), 1)
			}
		}
	case ThreeDS:
		// Assimp's root scale is the inverse of the file's master scale, which is in inches per unit. A master scale of
		// 1 means that the exporter specified no unit.
		const metresPerInch = 0.0254
		if c.Up = newAxis(2, 1); rootScale != 1 {
			c.setUnit(metresPerInch / rootScale)
		}
	}
	return nil
}

// setUnit sets the model's unit. It rounds metresPerUnit to 6 significant digits to remove float32 rounding error, so
// that the value of a standard unit, such as 0.0254, compares equal.
func (c *converter) setUnit(metresPerUnit float64) {
	if !(metresPerUnit > 0 && metresPerUnit <= math.MaxFloat32) {
		c.Report.Add(scene.Repair, "", fmt.Sprintf("a unit of %g m is out of range; metres are used", metresPerUnit))
		return
	}
	c.MetresPerUnit, _ = strconv.ParseFloat(strconv.FormatFloat(metresPerUnit, 'g', 6, 64), 64)
}

// newAxis returns the coordinate axis with the given index and sign, or the zero vector if index is outside [0, 2].
func newAxis(index, sign float64) (axis mgl64.Vec3) {
	if index >= 0 && index <= 2 {
		axis[int(index)] = math.Copysign(1, sign)
	}
	return axis
}

// convertFBXAxes sets the up axis for the right-handed Y-up and Z-up axis systems. For any other axis system, which may
// be left-handed, it adds a root node that converts to Y up.
func (c *converter) convertFBXAxes(numbers map[string]float64) {
	getAxis := func(name string) mgl64.Vec3 { return newAxis(numbers[name], cmp.Or(numbers[name+"Sign"], 1)) }
	right, up, front := getAxis("CoordAxis"), getAxis("UpAxis"), getAxis("FrontAxis")
	switch toYUp := mgl64.Mat3FromRows(right, up, front).Mat4(); {
	case toYUp.Det() == 0:
		c.Report.Add(scene.Repair, "", "the up, front and coordinate axes are not distinct; Y is up")
	case toYUp.Det() > 0 && right[0] == 1 && max(up[1], up[2]) == 1:
		c.Up = up
	default:
		node := scene.NewNode("axis conversion")
		node.Transform = scene.DecomposeMatrix(&toYUp)
		c.addNode(node, nodeInfo{})
	}
}
