package obj

import (
	"regexp"
	"strings"
)

// exporter describes the program that wrote an OBJ file. addComment detects the program from the OBJ and MTL comments.
type exporter struct {
	isPhotogrammetry bool // the textures have baked lighting
	is3dsMax         bool
	isBlender        bool
	isLegacyBlender  bool // the version is below 2.80; such versions export no roughness or metalness
}

var legacyBlenderPattern = regexp.MustCompile(`^blender(3d| v2\.[0-7])`)

func (e *exporter) addComment(comment string) {
	comment = strings.ToLower(strings.TrimLeft(comment, "# \t"))
	for _, name := range [...]string{
		"agisoft", "metashape", "photoscan", "realitycapture", "realityscan", "capturing reality", "alicevision", "meshroom",
		"pix4d", "polycam", "scaniverse", "3df zephyr", "contextcapture", "openmvs", "opendronemap", "matterport",
	} {
		e.isPhotogrammetry = e.isPhotogrammetry || strings.Contains(comment, name)
	}
	e.is3dsMax = e.is3dsMax || strings.HasPrefix(comment, "3ds max")
	e.isBlender = e.isBlender || strings.HasPrefix(comment, "blender")
	e.isLegacyBlender = e.isLegacyBlender || legacyBlenderPattern.MatchString(comment)
}

// usesPrincipledBSDF reports whether the exporter derived Ns and map_Ns from a roughness, as Blender does since 2.80.
func (e *exporter) usesPrincipledBSDF() bool { return e.isBlender && !e.isLegacyBlender }
