package geom

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/scene"
)

// These constants are indices into meshSchema.attributeNames.
const (
	meshPoints = iota
	meshFaceVertexCounts
	meshFaceVertexIndices
	meshHoleIndices
	meshOrientation
	meshSubdivisionScheme
)

var meshSchema = schema{
	attributeNames: []string{"points", "faceVertexCounts", "faceVertexIndices", "holeIndices", "orientation", "subdivisionScheme"},
	topology:       scene.Triangles,
}

// mesh is a decoded and validated polygon mesh.
type mesh struct {
	*Plan
	points       []mgl32.Vec3
	pointIndices []int32 // index into points for each face vertex
	faceStarts   []int32 // start offset of each face in pointIndices, followed by len(pointIndices)
	counts       elementCounts
	isLeftHanded bool

	normals             *primvarData
	hasGeneratedNormals bool
	influences          influenceSets
	primvars            map[primvarKey]*primvarData // cache shared by the parts
	firstVertices       []int32                     // scratch buffer of weldCorners: the head of each point's vertex list
}

type primvarKey struct {
	values, indices stage.Identity
	minWidth        int
}

func (m *mesh) getFaceCount() int { return len(m.faceStarts) - 1 }

func (p *Plan) decodeMesh() (*Result, error) {
	m, result := &mesh{Plan: p, primvars: map[primvarKey]*primvarData{}}, &Result{}
	if err := m.decodeTopology(); err != nil || len(m.pointIndices) == 0 {
		return result, err
	}
	if err := m.decodeNormals(); err != nil {
		return nil, err
	}
	if err := m.decodeInfluences(); err != nil {
		return nil, err
	}
	groups, err := m.partitionFaces()
	if err != nil {
		return nil, err
	}
	var vertexLists [][]corner
	for _, group := range groups {
		g, vertices, err := m.buildGeometry(group, len(groups) == 1)
		if err != nil {
			return nil, err
		}
		if len(g.Indices) > 0 {
			vertexLists = append(vertexLists, vertices)
			result.Primitives = append(result.Primitives, Primitive{builder.Primitive{Geometry: g, Topology: scene.Triangles}, group.partIndex, group.tile})
		}
	}
	if err := m.addMorphTargets(result, vertexLists); err != nil {
		return nil, err
	}
	for _, primitive := range result.Primitives {
		if err := p.reserveGeometry(primitive.Geometry); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (m *mesh) decodeTopology() error {
	time := m.timeline.RestTime
	var vertexCounts []int32
	if err := parallel.TryEach(m.getBudget().GetContext(), meshFaceVertexIndices+1, func(i int) (err error) {
		switch i {
		case meshPoints:
			m.points, err = decodeVectors(m.attributes[i], time)
		case meshFaceVertexCounts:
			vertexCounts, err = stage.DecodeArray[int32](m.attributes[i], time, 1)
		case meshFaceVertexIndices:
			m.pointIndices, err = stage.DecodeArray[int32](m.attributes[i], time, 1)
		}
		return err
	}); err != nil {
		return err
	}
	var err error
	if m.faceStarts, err = m.computeStarts(vertexCounts, "faceVertexCounts", len(m.pointIndices), "faceVertexIndices"); err != nil {
		return err
	}
	m.pointIndices = m.pointIndices[:m.faceStarts[len(vertexCounts)]]
	if err := checkIndices(m.pointIndices, len(m.points)); err != nil {
		return fmt.Errorf("faceVertexIndices: %w", err)
	}
	m.counts = newElementCounts(len(vertexCounts), len(m.points), len(m.points), len(m.pointIndices))
	m.isLeftHanded = m.attributes[meshOrientation].GetString(time) == "leftHanded"
	return nil
}

// computeStarts returns the len(counts)+1 prefix sums of counts. The counts are the sizes of consecutive ranges in an
// array of the given length. computeStarts fails if a count is negative or the total exceeds length. countsName and
// arrayName are used in error messages.
func (p *Plan) computeStarts(counts []int32, countsName string, length int, arrayName string) ([]int32, error) {
	const maxLength = math.MaxInt32 / 3 // each element may yield a triangle
	starts, err := layer.Allocate[int32](p.getBudget(), len(counts)+1, "geometry")
	if err != nil {
		return nil, err
	} else if max(length, len(counts)) > maxLength {
		return nil, fmt.Errorf("the length of %s or %s exceeds the limit of %d", countsName, arrayName, maxLength)
	}
	for i, count := range counts {
		if count < 0 || int(count) > length-int(starts[i]) {
			return nil, fmt.Errorf("%s[%d] is %d, but %s has %d remaining elements", countsName, i, count, arrayName, length-int(starts[i]))
		}
		starts[i+1] = starts[i] + count
	}
	return starts, nil
}

// getPrimvar returns the cached result of decodePrimvar at the rest time.
func (m *mesh) getPrimvar(primvar stage.Primvar, minWidth int) *primvarData {
	if !primvar.Values.HasValue() {
		return nil
	}
	key := primvarKey{primvar.Values.GetIdentity(), primvar.Indices.GetIdentity(), minWidth}
	data, isCached := m.primvars[key]
	if !isCached {
		data = m.decodePrimvar(primvar, m.timeline.RestTime, minWidth, m.counts)
		m.primvars[key] = data
	}
	return data
}

// faceGroup contains the faces of one primitive.
type faceGroup struct {
	partIndex, tile int
	faces           []int32
}

// partitionFaces divides the faces by part and tile. A face that is in several subsets is assigned to the last of them.
func (m *mesh) partitionFaces() ([]faceGroup, error) {
	const hole = -1
	partIndices, err := layer.Allocate[int32](m.getBudget(), m.getFaceCount(), "geometry")
	if err != nil {
		return nil, err
	}
	assignFaces := func(attribute stage.Attribute, partIndex int) {
		for _, face := range stage.GetArray[int32](attribute, m.timeline.RestTime, 1) {
			if uint(face) < uint(len(partIndices)) {
				partIndices[face] = int32(partIndex)
			} else if err == nil {
				err = checkIndices([]int32{face}, len(partIndices))
			}
		}
	}
	for i, part := range m.Parts {
		assignFaces(part.Faces, i)
	}
	if assignFaces(m.attributes[meshHoleIndices], hole); err != nil {
		m.addWarning(scene.Repair, "a face of a subset or of holeIndices is ignored: %v", err)
	}
	faceCounts := make([]int, len(m.Parts))
	for _, partIndex := range partIndices {
		if partIndex != hole {
			faceCounts[partIndex]++
		}
	}
	facesByPart := make([][]int32, len(m.Parts))
	for i, count := range faceCounts {
		if facesByPart[i], err = layer.Allocate[int32](m.getBudget(), count, "geometry"); err != nil {
			return nil, err
		}
		facesByPart[i] = facesByPart[i][:0]
	}
	for face, partIndex := range partIndices {
		if partIndex != hole && m.faceStarts[face+1]-m.faceStarts[face] >= 3 {
			facesByPart[partIndex] = append(facesByPart[partIndex], int32(face))
		}
	}
	var groups []faceGroup
	for i, faces := range facesByPart {
		if len(faces) > 0 && m.Parts[i].IsTiled {
			groups = m.appendTileGroups(groups, i, faces)
		} else if len(faces) > 0 {
			groups = append(groups, faceGroup{partIndex: i, faces: faces})
		}
	}
	return groups, nil
}

// appendTileGroups partitions faces by the UDIM tile that contains their UV centroid, and appends one group per
// non-empty tile. Tile numbers increase from asset.FirstTile in rows of 10.
func (m *mesh) appendTileGroups(groups []faceGroup, partIndex int, faces []int32) []faceGroup {
	const columnCount, rowCount = 10, 10
	var facesByTile [columnCount * rowCount][]int32
	uvs := m.getPrimvar(m.Parts[partIndex].UVs[0], 2)
	for _, face := range faces {
		var u, v float64
		start, end := m.faceStarts[face], m.faceStarts[face+1]
		for i := start; i < end && uvs != nil; i++ {
			uv := uvs.components[uvs.getOffset(corner{face, m.pointIndices[i], i}):]
			u, v = u+float64(uv[0])/float64(end-start), v+float64(uv[1])/float64(end-start)
		}
		column, row := min(int(builder.ClampUnit(u/columnCount)*columnCount), columnCount-1), min(int(builder.ClampUnit(v/rowCount)*rowCount), rowCount-1)
		facesByTile[row*columnCount+column] = append(facesByTile[row*columnCount+column], face)
	}
	for tileIndex, faces := range facesByTile {
		if faces != nil {
			groups = append(groups, faceGroup{partIndex, asset.FirstTile + tileIndex, faces})
		}
	}
	return groups
}
