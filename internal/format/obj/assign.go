package obj

import (
	"cmp"
	"fmt"
	"slices"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// assignMaterials loads the libraries, and sets the material of each submesh.
func (r *reader) assignMaterials(submeshes []*submesh, libraryArguments []string) error {
	library := r.newMaterialLibrary(collectRequestedNames(submeshes))
	if err := library.loadLibraries(libraryArguments); err != nil {
		return err
	}
	definitions := library.selectDefinitions(submeshes, libraryArguments != nil)
	usedDefinitions := listUsedDefinitions(definitions)
	if libraryArguments == nil && usedDefinitions != nil {
		r.Report.Add(scene.Repair, "", "the file has no mtllib statement; the material library of the same name is used")
	}
	var keys []materialKey
	var firstPrimitives []builder.Primitive // per key
	materialIndices := map[materialKey]int{}
	for i, s := range submeshes {
		key := r.newMaterialKey(s, definitions[i])
		if _, exists := materialIndices[key]; !exists {
			materialIndices[key], keys, firstPrimitives = len(keys), append(keys, key), append(firstPrimitives, s.primitive)
		}
		s.primitive.Material = materialIndices[key]
	}
	if err := r.src.Reserve(int64(len(keys))*materialBytes, "materials"); err != nil {
		return err
	}
	converter, err := r.newMaterialConverter(usedDefinitions)
	r.Materials = make([]scene.Material, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		key, m := &keys[i], &r.Materials[i]
		if key.definition != nil {
			*m, err = converter.convertMaterial(key.definition, key.defaultFeatures, key.hasVertexColors)
		} else {
			*m = library.newUndefinedMaterial(key, firstPrimitives[i])
		}
		m.DoubleSided = !key.isSingleSided
	}
	return err
}

// materialBytes is the approximate memory use of a material, including its copies in the pose and the renderer.
const materialBytes = 3 * builder.MaterialBytes

// materialKey contains all inputs that determine the material of a submesh.
type materialKey struct {
	definition                     *materialDefinition
	undefinedName                  string                 // the name in usemtl, if definition is nil
	defaultFeatures                scene.MaterialFeatures // the features of the submesh's default material
	hasVertexColors, isSingleSided bool
}

// newMaterialKey returns the material key of s. If s has UVs and d has a colour texture, it also removes the polypaint
// (ZBrush vertex colours) of s. ZBrush bakes the same colours into the texture, so they would be applied twice.
func (r *reader) newMaterialKey(s *submesh, d *materialDefinition) materialKey {
	if r.hasPolypaint && d != nil && d.hasColorTexture() && s.hasAttribute[uv] {
		s.primitive.ByteColors = nil
	}
	key := materialKey{definition: d, hasVertexColors: s.primitive.ByteColors != nil, isSingleSided: s.isSingleSided}
	if !r.hasPolypaint || s.topology != scene.Triangles { // polypaint has no baked lighting, but NewDefaultMaterial could make it unlit
		key.defaultFeatures = builder.NewDefaultMaterial(s.primitive).Features
	}
	if d == nil {
		key.undefinedName = source.DecodeName(trimNameComment(s.material))
	}
	return key
}

func (l *materialLibrary) newUndefinedMaterial(key *materialKey, primitive builder.Primitive) scene.Material {
	if key.undefinedName != "" && key.undefinedName != "(null)" && len(l.isLoaded) > 0 { // Blender writes "(null)" for no material
		l.Report.Add(scene.Violation, "", fmt.Sprintf("material %.80q is not defined in the material library", key.undefinedName))
	}
	m := builder.NewDefaultMaterial(primitive)
	m.Name, m.Features = cmp.Or(key.undefinedName, m.Name), key.defaultFeatures
	return m
}

// collectRequestedNames returns the set of material names that the submeshes may reference (see listNameCandidates). It
// returns nil if no submesh has a usemtl name.
func collectRequestedNames(submeshes []*submesh) map[string]bool {
	isRequested := map[string]bool{}
	for _, s := range submeshes {
		for _, name := range listNameCandidates(source.DecodeName(s.material)) {
			isRequested[name] = true
		}
	}
	if delete(isRequested, ""); len(isRequested) == 0 {
		return nil
	}
	return isRequested
}

// selectDefinitions returns the material definition of each submesh. A definition may be nil. In a file without usemtl,
// the first applicable rule selects the material:
//   - the material with the name of the group or object
//   - the only textured material, if the submesh has UVs
//   - the only material, if hasMtllib is set
func (l *materialLibrary) selectDefinitions(submeshes []*submesh, hasMtllib bool) []*materialDefinition {
	var onlyDefinition, onlyTextured *materialDefinition
	if len(l.definitions) == 1 && hasMtllib {
		onlyDefinition = l.definitions[0]
	}
	if textured := slices.DeleteFunc(slices.Clone(l.definitions), func(d *materialDefinition) bool { return !d.hasColorTexture() }); len(textured) == 1 {
		onlyTextured = textured[0]
	}
	definitions := make([]*materialDefinition, len(submeshes))
	for i, s := range submeshes {
		if l.isRequested != nil {
			definitions[i] = l.findDefinition(s.material)
			continue
		}
		definitions[i] = cmp.Or(l.findDefinition(s.group), l.findDefinition(s.object))
		if s.hasAttribute[uv] {
			definitions[i] = cmp.Or(definitions[i], onlyTextured)
		}
		if definitions[i] = cmp.Or(definitions[i], onlyDefinition); definitions[i] != nil {
			l.Report.Add(scene.Repair, "", "the file has no usemtl statement; materials were chosen from its library")
		}
	}
	return definitions
}

// listUsedDefinitions returns definitions without nil and duplicates.
func listUsedDefinitions(definitions []*materialDefinition) (used []*materialDefinition) {
	isListed := map[*materialDefinition]bool{nil: true}
	for _, d := range definitions {
		if !isListed[d] {
			isListed[d], used = true, append(used, d)
		}
	}
	return used
}
