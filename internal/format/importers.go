package format

import (
	"orbitviewer/internal/format/cad"
	"orbitviewer/internal/format/gltf"
	"orbitviewer/internal/format/las"
	"orbitviewer/internal/format/obj"
	"orbitviewer/internal/format/off"
	"orbitviewer/internal/format/ply"
	"orbitviewer/internal/format/splat"
	"orbitviewer/internal/format/spz"
	"orbitviewer/internal/format/stl"
	"orbitviewer/internal/format/threemf"
	"orbitviewer/internal/format/usd"
)

// listModelImporters returns the importer table. Formats that can store more material properties come first. The order
// breaks ties in detection and ranks the models in an archive.
func listModelImporters() []Importer {
	return []Importer{
		{
			Name: "glTF", Extensions: []string{"glb", "gltf", "vrm"}, Detect: detectGLTF, Read: gltf.Read,
			OpenReferences: discardModel(gltf.Read),
			MIMETypes: []MIMEType{
				{Type: "model/gltf-binary", Comment: "glTF model", Globs: []Glob{{Pattern: "*.glb"}, {Pattern: "*.vrm"}}, Magic: []MagicMatch{{Value: "glTF"}}},
				{Type: "model/gltf+json", Comment: "glTF model", SubClassOf: "application/json", Globs: []Glob{{Pattern: "*.gltf"}}},
			},
		},
		{
			Name: "USD", Extensions: []string{"usdz", "usd", "usda", "usdc"}, Detect: detectUSD, Read: usd.Read,
			OpenReferences: usd.OpenReferences,
			MIMETypes: []MIMEType{
				{Type: "model/vnd.usdz+zip", Comment: "USDZ model", SubClassOf: "application/zip", Globs: []Glob{{Pattern: "*.usdz"}}},
				{Type: "model/vnd.usda", Comment: "USD model", SubClassOf: "text/plain", Globs: []Glob{{Pattern: "*.usda"}}, Magic: []MagicMatch{{Value: "#usda "}}},
				{Type: "model/x-usd", Comment: "USD model", Globs: []Glob{{Pattern: "*.usd"}, {Pattern: "*.usdc"}}, Magic: []MagicMatch{{Value: "PXR-USDC"}}},
			},
		},
		{
			Name: "FBX", Extensions: []string{"fbx"}, Detect: detectFBX, Read: newAssimpReader("FBX"),
			OpenReferences: discardModel(newAssimpReader("FBX")),
			MIMETypes:      []MIMEType{{Type: "application/vnd.fbx", Comment: "FBX model", Globs: []Glob{{Pattern: "*.fbx"}}, Magic: []MagicMatch{{Value: fbxBinarySignature}}}},
		},
		{
			Name: "COLLADA", Extensions: []string{"dae"}, Detect: detectCOLLADA, Read: newAssimpReader("COLLADA"),
			OpenReferences: discardModel(newAssimpReader("COLLADA")),
			MIMETypes:      []MIMEType{{Type: "model/vnd.collada+xml", Comment: "COLLADA model", SubClassOf: "application/xml", Globs: []Glob{{Pattern: "*.dae"}}}},
		},
		{
			Name: "ZAE", Extensions: []string{"zae"}, Detect: newZipPackageDetector("zae"), Read: readZAE,
			MIMETypes: []MIMEType{{Type: "model/vnd.collada+xml+zip", Comment: "Zipped COLLADA model", SubClassOf: "application/zip", Globs: []Glob{{Pattern: "*.zae"}}}},
		},
		{
			Name: "3MF", Extensions: []string{"3mf"}, Detect: newZipPackageDetector("3mf"), Read: threemf.Read,
			MIMETypes: []MIMEType{{Type: "model/3mf", Comment: "3MF model", SubClassOf: "application/zip", Globs: []Glob{{Pattern: "*.3mf"}}}},
		},
		{
			Name: cad.STEP, Extensions: []string{"step", "stp", "stpz"}, Detect: newHeaderDetector(cad.DetectSTEP, SignatureMatch), Read: newCADReader(cad.STEP),
			OpenReferences: cad.OpenReferences, ListComponents: cad.ListReferences,
			MIMETypes: []MIMEType{
				{Type: "model/step", Comment: "STEP model", SubClassOf: "text/plain", Globs: []Glob{{Pattern: "*.step"}, {Pattern: "*.stp"}}},
				{Type: "model/step+zip", Comment: "compressed STEP model", Globs: []Glob{{Pattern: "*.stpz"}}},
			},
		},
		{
			Name: cad.IGES, Extensions: []string{"iges", "igs"}, Detect: newHeaderDetector(cad.DetectIGES, SignatureMatch), Read: newCADReader(cad.IGES),
			MIMETypes: []MIMEType{{Type: "model/iges", Comment: "IGES model", SubClassOf: "text/plain", Globs: []Glob{{Pattern: "*.iges"}, {Pattern: "*.igs"}}}},
		},
		{
			Name: "OBJ", Extensions: []string{"obj"}, Detect: newHeaderDetector(obj.Detect, HeuristicMatch), Read: obj.Read,
			OpenReferences: obj.OpenReferences,
			MIMETypes:      []MIMEType{{Type: "model/obj", Comment: "OBJ model", SubClassOf: "text/plain", Globs: []Glob{{Pattern: "*.obj", Weight: 60}}}},
		},
		{
			Name: "3DS", Extensions: []string{"3ds"}, Detect: detect3DS, Read: newAssimpReader("3DS"),
			OpenReferences: discardModel(newAssimpReader("3DS")),
			MIMETypes:      []MIMEType{{Type: "image/x-3ds", Comment: "3D Studio model", Globs: []Glob{{Pattern: "*.3ds"}}}},
		},
		{
			Name: "PLY", Extensions: []string{"ply"}, Detect: newHeaderDetector(ply.Detect, SignatureMatch), Read: ply.Read,
			OpenReferences: discardModel(ply.Read),
			MIMETypes: []MIMEType{{
				Type: "application/vnd.ply", Comment: "PLY model", Globs: []Glob{{Pattern: "*.ply"}},
				Magic: []MagicMatch{{Value: "ply\nformat "}, {Value: "ply\r\nformat "}},
			}},
		},
		{
			Name: "SPZ", Extensions: []string{"spz"}, Detect: newHeaderDetector(spz.Detect, SignatureMatch), Read: spz.Read,
			MIMETypes: []MIMEType{{Type: "model/x-spz", Comment: "SPZ Gaussian splats", Globs: []Glob{{Pattern: "*.spz"}}, Magic: []MagicMatch{{Value: spz.Magic}}}},
		},
		{
			Name: "SPLAT", Extensions: []string{"splat"}, Detect: detectSplat, Read: splat.Read,
			MIMETypes: []MIMEType{{Type: "model/x-splat", Comment: "Gaussian splats", Globs: []Glob{{Pattern: "*.splat"}}}},
		},
		{
			Name: "STL", Extensions: []string{"stl"}, Detect: detectSTL, Read: stl.Read,
			MIMETypes: []MIMEType{{Type: "model/stl", Comment: "STL model", Globs: []Glob{{Pattern: "*.stl"}}}},
		},
		{
			Name: "OFF", Extensions: []string{"off"}, Detect: newHeaderDetector(off.Detect, SignatureMatch), Read: off.Read,
			MIMETypes: []MIMEType{{Type: "application/vnd.off", Comment: "OFF model", Globs: []Glob{{Pattern: "*.off"}}}},
		},
		{
			Name: "LAS", Extensions: []string{"las"}, Detect: newHeaderDetector(las.Detect, SignatureMatch), Read: las.Read,
			MIMETypes: []MIMEType{{Type: "application/vnd.las", Comment: "LAS point cloud", Globs: []Glob{{Pattern: "*.las"}}}},
		},
	}
}
