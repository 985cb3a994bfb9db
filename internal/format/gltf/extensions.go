package gltf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

var supportedExtensions = []string{
	"EXT_mesh_gpu_instancing",
	restartGroupsExtension,
	"EXT_meshopt_compression",
	"EXT_texture_avif",
	"EXT_texture_webp",
	"KHR_animation_pointer",
	"KHR_draco_mesh_compression",
	"KHR_gaussian_splatting",
	"KHR_lights_punctual",
	"KHR_materials_anisotropy",
	"KHR_materials_clearcoat",
	"KHR_materials_diffuse_transmission",
	"KHR_materials_dispersion",
	"KHR_materials_emissive_strength",
	"KHR_materials_ior",
	"KHR_materials_iridescence",
	"KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_sheen",
	"KHR_materials_specular",
	"KHR_materials_transmission",
	"KHR_materials_unlit",
	"KHR_materials_variants",
	"KHR_materials_volume",
	restartExtension,
	"KHR_mesh_quantization",
	"KHR_meshopt_compression",
	"KHR_node_visibility",
	"KHR_texture_basisu",
	"KHR_texture_transform",
	"KHR_xmp_json_ld",
}

// isExtensionAccepted reports whether a file may use or require the extension without a diagnostic.
func isExtensionAccepted(name string) bool {
	return slices.Contains(supportedExtensions, name) || slices.Contains(vrmExtensions, name)
}

// checkHeader rejects an unsupported glTF version or required extension.
func checkHeader(header *document.Header) error {
	asset := &header.Asset
	if asset.Version == "" {
		return errors.New("asset.version is missing, so this is not a glTF file")
	}
	if major, _, _ := strings.Cut(string(asset.Version), "."); major != "2" {
		return fmt.Errorf("asset.version: glTF %.20q is not supported, only 2.0", asset.Version)
	}
	if minVersion := asset.MinVersion; minVersion != "" && minVersion != "2.0" && minVersion != "2" {
		return fmt.Errorf("asset.minVersion: the file requires glTF %.20q, and only 2.0 is supported", minVersion)
	}
	for _, name := range header.ExtensionsRequired {
		if !isExtensionAccepted(name) {
			return fmt.Errorf("extensionsRequired: extension %.80q is not supported", name)
		}
	}
	return nil
}

func (r *reader) checkExtensions() error {
	r.recordedExtensions = map[string]bool{}
	for i, name := range r.doc.ExtensionsUsed {
		if r.recordedExtensions[name] {
			r.reportViolation(newElementPath("extensionsUsed", i), "%.80q is listed twice", name)
			continue
		}
		r.recordedExtensions[name], r.model.Extensions = true, append(r.model.Extensions, name)
		if !isExtensionAccepted(name) {
			r.addDiagnostic(scene.IgnoredExtension, newElementPath("extensionsUsed", i), "the extension %.80q is not supported, and is ignored", name)
		}
	}
	for i, name := range r.doc.ExtensionsRequired {
		r.recordExtensionUse(name, newElementPath("extensionsRequired", i))
	}
	return nil
}

// recordExtensionUse handles the first use of an extension that is missing from extensionsUsed. It adds a diagnostic,
// and appends name to r.model.Extensions. The importer applies a supported extension even if it is undeclared.
func (r *reader) recordExtensionUse(name string, location jsonPath) {
	if r.recordedExtensions[name] {
		return
	}
	r.recordedExtensions[name], r.model.Extensions = true, append(r.model.Extensions, name)
	r.reportViolation(location, "the extension %.80q is missing from extensionsUsed", name)
	if !isExtensionAccepted(name) {
		r.addDiagnostic(scene.IgnoredExtension, location, "the extension %.80q is not supported, and is ignored", name)
	}
}

// recordNestedExtensionUses calls recordExtensionUse for each extension at any depth in object.
func (r *reader) recordNestedExtensionUses(object document.Properties, location jsonPath) {
	var undeclared []string
	for path := range object {
		if _, rest, found := strings.Cut(path, "extensions/"); found {
			if name := rest[strings.LastIndexByte(rest, '/')+1:]; !r.recordedExtensions[name] && strings.HasSuffix(path, "extensions/"+name) {
				undeclared = append(undeclared, name)
			}
		}
	}
	slices.Sort(undeclared)
	for _, name := range undeclared {
		r.recordExtensionUse(name, location)
	}
}
