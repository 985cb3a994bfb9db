package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"orbitviewer/internal/format/text"
)

const (
	blenderHint      = "import it in Blender and export glTF"
	freeCADHint      = "open it in FreeCAD and export STEP"
	meshLabHint      = "open it in MeshLab and export PLY"
	cloudCompareHint = "open it in CloudCompare and save PLY"
)

// unsupportedFormat is a format that has no importer. It is recognised so that the error message can include a
// conversion hint.
type unsupportedFormat struct {
	description string
	extensions  string   // space-separated
	signatures  []string // file prefixes, compared case-insensitively
	hint        string
}

// unsupportedFormats lists the known formats that have no importer. If an importer handles one of an entry's
// extensions, that extension and all of the entry's signatures are ignored.
var unsupportedFormats = [...]unsupportedFormat{
	{"CAD kernel file", "brep x_t x_b sat sab jt catpart catproduct", nil, "export STEP from the application that created it"},
	{"FreeCAD document", "fcstd", nil, freeCADHint},
	{"IFC file", "ifc", []string{"iso-10303-21"}, "convert it to GLB with IfcConvert"},
	{"Blender file", "blend", []string{"blender-", "blender_", "blender17"}, "open it in Blender and export glTF"},
	{"Alembic file", "abc", []string{"ogawa"}, blenderHint},
	{"VRML or X3D file", "wrl vrml x3d", []string{"#vrml"}, meshLabHint},
	{"LAZ point cloud", "laz", []string{"lasf"}, `decompress it to LAS with "laszip -i in.laz -o out.las" or "pdal translate in.laz out.las", or in CloudCompare`},
	{"E57 point cloud", "e57", []string{"astm-e57"}, cloudCompareHint},
	{"point cloud", "pcd xyz pts", nil, cloudCompareHint},
	{"packed Gaussian splat file", "ksplat sog", nil, "convert it to PLY with SuperSplat"},
	{"standalone Draco file", "drc", []string{"draco"}, "convert it to PLY with draco_decoder"},
	{"application-specific file", "max c4d ma mb skp 3dm sldprt sldasm f3d ipt dwg dxf ztl amf", nil, "export glTF, STEP, OBJ or STL from the application that created it"},
	{"non-zip archive", "rar 7z gz tgz tar xz", []string{"rar!", "7z\xbc\xaf", "\x1f\x8b\x08"}, "extract it first"},
	{"material library", "mtl", nil, "open the OBJ file that references it"},
	{"HTML web page", "html", []string{"<!doctype html", "<html"}, "download the model again from its direct URL"},
	{"Git LFS pointer", "", []string{"version https://git-lfs"}, `fetch the model with "git lfs pull"`},
}

func newUnsupportedFormatError(description, hint string) error {
	return fmt.Errorf("unsupported format: %s; %s", description, hint)
}

// checkUnsupportedSignature returns an error if header starts with the signature of a format that has no importer.
func (r *registry) checkUnsupportedSignature(header []byte) error {
	header = bytes.TrimSpace(text.ToUTF8(header))
	matchesHeader := func(signature string) bool {
		return len(header) >= len(signature) && bytes.EqualFold(header[:len(signature)], []byte(signature))
	}
	hasImporter := func(extension string) bool { return r.findByExtension(extension) >= 0 }
	for _, entry := range unsupportedFormats {
		if slices.ContainsFunc(entry.signatures, matchesHeader) && !slices.ContainsFunc(strings.Fields(entry.extensions), hasImporter) {
			return newUnsupportedFormatError(entry.description, entry.hint)
		}
	}
	return nil
}

// checkUnsupportedExtension returns an error if unsupportedFormats lists extension. Callers must first check that no
// importer handles extension.
func checkUnsupportedExtension(extension string) error {
	for _, entry := range unsupportedFormats {
		if slices.Contains(strings.Fields(entry.extensions), extension) {
			return newUnsupportedFormatError(fmt.Sprintf("%s (.%s)", entry.description, extension), entry.hint)
		}
	}
	return nil
}
