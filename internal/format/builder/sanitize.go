package builder

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// Sanitize establishes the invariants of scene.Geometry: finite positions, unit normals and exact bounds. It also marks
// the vertex colours as sRGB. It modifies p in place, so p must not share memory with another primitive. The indices
// must be in range.
func (p Primitive) Sanitize(report *scene.Report) {
	p.SRGBColors = true
	if slices.ContainsFunc(p.Positions, isNonFinite) {
		report.Add(scene.InvalidData, "", "skipped vertices whose coordinates are not finite")
		if p.Indices == nil {
			p.dropNonFinitePoints()
		} else {
			p.dropNonFiniteElements()
		}
	}
	if p.UsesAllVertices() {
		p.Bounds = scene.ComputeBounds(p.Positions)
	} else {
		p.Bounds = scene.ComputeIndexedBounds(p.Positions, p.Indices)
	}
	if !normalizeVectors(p.Normals) {
		report.Add(scene.Repair, "", "replaced zero-length or non-finite normals")
		p.replaceZeroNormals()
	}
}

// isNonFinite reports whether a component of v is infinite or NaN. It relies on x-x being NaN if x is infinite or NaN,
// and 0 otherwise.
func isNonFinite(v mgl32.Vec3) bool { return (v[0]-v[0])+(v[1]-v[1])+(v[2]-v[2]) != 0 }

func (p Primitive) dropNonFinitePoints() {
	p.Normals, p.ByteColors = filterFiniteVertices(p.Normals, p.Positions), filterFiniteVertices(p.ByteColors, p.Positions)
	for set := range p.UVs {
		p.UVs[set] = filterFiniteVertices(p.UVs[set], p.Positions)
	}
	p.Positions = slices.DeleteFunc(p.Positions, isNonFinite)
}

// filterFiniteVertices compacts attribute in place to the vertices with a finite position.
func filterFiniteVertices[T any](attribute []T, positions []mgl32.Vec3) []T {
	retained := attribute[:0]
	for i, item := range attribute {
		if !isNonFinite(positions[i]) {
			retained = append(retained, item)
		}
	}
	return retained
}

// dropNonFiniteElements removes the points, lines or triangles that reference a non-finite position. It overwrites each
// non-finite position with the position of the first remaining index.
func (p Primitive) dropNonFiniteElements() {
	retained := p.Indices[:0]
	for element := range slices.Chunk(p.Indices, p.Topology.GetVerticesPerElement()) {
		if !slices.ContainsFunc(element, func(i uint32) bool { return isNonFinite(p.Positions[i]) }) {
			retained = append(retained, element...)
		}
	}
	p.Indices = retained
	var replacement mgl32.Vec3
	if len(retained) > 0 {
		replacement = p.Positions[retained[0]]
	}
	for i := range p.Positions {
		if isNonFinite(p.Positions[i]) {
			p.Positions[i] = replacement
		}
	}
}

// normalizeVectors scales vectors to unit length. It sets zero-length and non-finite vectors to zero, and returns false
// if there is such a vector.
func normalizeVectors(vectors []mgl32.Vec3) (allValid bool) {
	allValid = true
	for i := range vectors {
		v := &vectors[i]
		x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
		switch lengthSquared := x*x + y*y + z*z; {
		case math.Abs(lengthSquared-1) < 1e-4:
		case lengthSquared > 0 && lengthSquared <= math.MaxFloat64:
			scale := 1 / math.Sqrt(lengthSquared)
			*v = mgl32.Vec3{float32(x * scale), float32(y * scale), float32(z * scale)}
		default:
			*v, allValid = mgl32.Vec3{}, false
		}
	}
	return allValid
}

// replaceZeroNormals replaces zero normals with smooth normals, or removes the attribute if all are zero.
func (p Primitive) replaceZeroNormals() {
	if !slices.ContainsFunc(p.Normals, func(n mgl32.Vec3) bool { return n != mgl32.Vec3{} }) {
		p.Normals = nil
		return
	}
	smoothNormals := make([]mgl32.Vec3, len(p.Normals))
	if p.Topology == scene.Triangles {
		AddFaceNormals(smoothNormals, p.Indices, p.Positions, p.Indices)
	}
	NormalizeNormals(smoothNormals)
	for i, normal := range p.Normals {
		if normal == (mgl32.Vec3{}) {
			p.Normals[i] = smoothNormals[i]
		}
	}
}

// AddFaceNormals adds the area-weighted normal of each triangle in indices to sums. sumIndices is parallel to indices,
// and gives the element of sums for each triangle vertex.
func AddFaceNormals(sums []mgl32.Vec3, sumIndices []uint32, positions []mgl32.Vec3, indices []uint32) {
	for i := 0; i+2 < len(indices); i += 3 {
		a, b, c := &positions[indices[i]], &positions[indices[i+1]], &positions[indices[i+2]]
		ux, uy, uz, vx, vy, vz := b[0]-a[0], b[1]-a[1], b[2]-a[2], c[0]-a[0], c[1]-a[1], c[2]-a[2]
		x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
		for _, sumIndex := range sumIndices[i : i+3] {
			sum := &sums[sumIndex]
			sum[0], sum[1], sum[2] = sum[0]+x, sum[1]+y, sum[2]+z
		}
	}
}

// NormalizeNormals normalises the sums from AddFaceNormals. A zero sum becomes +Z.
func NormalizeNormals(sums []mgl32.Vec3) {
	if normalizeVectors(sums) {
		return
	}
	for i := range sums {
		if sums[i] == (mgl32.Vec3{}) {
			sums[i][2] = 1
		}
	}
}
