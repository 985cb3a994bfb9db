package obj

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// groupKey identifies a group within an object. Either name may be empty.
type groupKey struct{ object, group string }

type submeshKey struct {
	groupKey
	material string // the argument of usemtl, which may include a comment
	elementLayout
	isSingleSided bool
}

// submesh collects the elements that become one primitive.
type submesh struct {
	submeshKey
	ranges    []elementRange
	primitive builder.Primitive

	minVertex, maxVertex uint32 // inclusive range of the position indices
	aliasesVertices      bool   // the geometry uses the subslices [minVertex:maxVertex+1] of the reader's vertex arrays
}

// elementRange is a sequence of consecutive faces, lines or points with the same submeshKey and smoothing group.
type elementRange struct {
	indices        [attributeCount][]uint32
	smoothingGroup uint32 // 0 unless normals are to be generated
	isSingleSided  bool
}

func (r *reader) assembleModel() error {
	submeshes, libraryArguments, err := r.collectSubmeshes()
	if err != nil {
		return err
	}
	colors, err := r.applyPolypaint(r.colors.resolveColors())
	if err != nil {
		return err
	}
	if len(submeshes) == 0 && r.getTotals().faceCount == 0 {
		submeshes = []*submesh{{primitive: builder.Primitive{Topology: scene.Points, Geometry: r.buildPointCloud(colors)}}}
	} else if err := r.buildGeometry(submeshes, colors); err != nil {
		return err
	}
	err = parallel.TryEach(r.src.GetContext(), len(submeshes), func(i int) error {
		submeshes[i].primitive.Sanitize(r.Report)
		return nil
	})
	if err != nil {
		return err
	}
	if err := r.assignMaterials(submeshes, libraryArguments); err != nil {
		return err
	}
	r.addNodes(submeshes)
	return nil
}

// buildPointCloud returns the geometry of a file that has vertices but no elements.
func (r *reader) buildPointCloud(colors []builder.Color) *scene.Geometry {
	g := &scene.Geometry{Positions: r.positions, ByteColors: colors}
	if len(r.normals) == len(r.positions) && colors == nil {
		g.Normals = r.normals
	}
	return g
}

// collectSubmeshes applies the state changes in file order, and appends each elementRange to its submesh.
func (r *reader) collectSubmeshes() (submeshes []*submesh, libraryArguments []string, err error) {
	var state submeshKey
	var smoothingGroup uint32
	submeshesByKey, smoothingGroupIDs := map[submeshKey]*submesh{}, map[string]uint32{"": 0}
	for _, chunk := range r.chunks {
		for i, change := range chunk.stateChanges {
			switch change.keyword {
			case "":
				state.elementLayout = change.layout
			case "o":
				state.groupKey = groupKey{object: source.DecodeName(trimNameComment(change.value))}
			case "g":
				state.group = source.DecodeName(trimNameComment(change.value))
			case "usemtl":
				state.material = change.value
			case singleSidedKeyword, doubleSidedKeyword:
				state.isSingleSided = change.keyword == singleSidedKeyword
			case "mtllib":
				libraryArguments = append(libraryArguments, change.value)
			case "s":
				name, exists := parseSmoothingGroup(change.value), false
				if smoothingGroup, exists = smoothingGroupIDs[name]; !exists {
					smoothingGroup = uint32(len(smoothingGroupIDs))
					smoothingGroupIDs[name] = smoothingGroup
				}
			}
			end := chunk.getRangeEnd(i)
			if end == change.firstIndex {
				continue
			}
			key, elements := chunk.extractRange(state, smoothingGroup, change.firstIndex, end)
			if submeshesByKey[key] == nil {
				if err := r.reserveSubmesh(len(submeshes)); err != nil {
					return nil, nil, err
				}
				submeshesByKey[key] = &submesh{submeshKey: key}
				submeshes = append(submeshes, submeshesByKey[key])
			}
			submeshesByKey[key].ranges = append(submeshesByKey[key].ranges, elements)
		}
	}
	return submeshes, libraryArguments, nil
}

// parseSmoothingGroup returns the group name in the argument of an "s" statement. It returns "" for "0" and "off",
// which disable smoothing.
func parseSmoothingGroup(argument string) string {
	name, _, _ := strings.Cut(argument, "#")
	if name = strings.ToLower(strings.TrimSpace(name)); name == "0" || name == "off" {
		return ""
	}
	return name
}

// extractRange returns the elements with index offsets in [start, end), and the key of their submesh. The key includes
// the normal attribute if smooth normals will be generated.
func (c *chunk) extractRange(key submeshKey, smoothingGroup uint32, start, end int) (submeshKey, elementRange) {
	elements := elementRange{isSingleSided: key.isSingleSided}
	for attribute, isPresent := range key.hasAttribute {
		if isPresent {
			elements.indices[attribute] = c.indices[attribute][start:end]
		}
	}
	if key.topology == scene.Triangles && !key.hasAttribute[normal] && smoothingGroup != 0 {
		key.hasAttribute[normal], elements.smoothingGroup = true, smoothingGroup
	}
	return key, elements
}

func (r *reader) reserveSubmesh(submeshCount int) error {
	// Each submesh may need one node for its group and one for its object.
	if 2*submeshCount >= source.MaxNodeCount {
		return fmt.Errorf("object and group count exceeds the limit of %d nodes", source.MaxNodeCount)
	}
	return r.src.Reserve(2*builder.NodeBytes, "groups")
}

// addNodes adds one node per group. An object with several groups also gets a parent node for those groups.
func (r *reader) addNodes(submeshes []*submesh) {
	var groupKeys []groupKey
	primitives, groupCounts := map[groupKey][]builder.Primitive{}, map[string]int{}
	for _, s := range submeshes {
		if primitives[s.groupKey] == nil {
			groupKeys = append(groupKeys, s.groupKey)
			groupCounts[s.object]++
		}
		primitives[s.groupKey] = append(primitives[s.groupKey], s.primitive)
	}
	parentNodes := map[string]int{}
	for _, key := range groupKeys {
		if key.object == "" || groupCounts[key.object] == 1 {
			r.AddObject(cmp.Or(key.object, key.group, r.GetFileStem()), scene.None, r.origin, primitives[key]...)
			continue
		}
		if _, exists := parentNodes[key.object]; !exists {
			node := scene.NewNode(key.object)
			node.Translation = r.origin
			parentNodes[key.object] = r.AddNode(node)
		}
		r.AddObject(cmp.Or(key.group, key.object), parentNodes[key.object], mgl64.Vec3{}, primitives[key]...)
	}
}

func (s *submesh) concatIndices(src *source.Source, attribute int) ([]uint32, error) {
	parts := make([][]uint32, len(s.ranges))
	for i := range s.ranges {
		parts[i] = s.ranges[i].indices[attribute]
	}
	return builder.Concat(src, parts)
}

// usesPositionIndices reports whether an attribute's indices equal the position indices.
func (s *submesh) usesPositionIndices(attribute int) bool {
	return !slices.ContainsFunc(s.ranges, func(elements elementRange) bool {
		a, b := elements.indices[attribute], elements.indices[position]
		return !isSameSlice(a, b) && !slices.Equal(a, b)
	})
}
