package geom

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/layer"
)

// A subdivision surface is drawn as its control mesh. An edge is shaded as a crease if the normals of its faces differ
// by more than 75°. Fully smooth normals would make a coarse mesh, such as a cube, resemble neither the control mesh
// nor the limit surface.
const (
	creaseCosine     = 0.2588 // cos(75°)
	halfCreaseCosine = 0.7934 // cos(37.5°)
)

// decodeNormals sets m.normals to the authored normals. For a subdivision surface without authored normals, it
// generates normals. Unlike USD, it uses authored normals on a subdivision surface: many exporters omit
// subdivisionScheme from polygon meshes, and the default scheme is catmullClark.
func (m *mesh) decodeNormals() (err error) {
	scheme := m.attributes[meshSubdivisionScheme].GetString(m.timeline.RestTime)
	if m.normals = m.getPrimvar(m.Plan.normals, 3); m.normals != nil || scheme == "none" || scheme == "bilinear" {
		return nil
	}
	if scheme != "" {
		m.prim.GetStage().WarnUnsupported(m.prim.GetPath(), "a %.40s subdivision surface is drawn as its control cage", scheme)
	}
	m.hasGeneratedNormals = true
	m.normals, err = m.generateNormals(m.points)
	return err
}

func (m *mesh) generateNormals(points []mgl32.Vec3) (*primvarData, error) {
	const faceBytes, pointBytes, cornerBytes = 24, 20, 24 // approximate working memory per element
	if err := m.getBudget().Reserve(int64(faceBytes*m.getFaceCount()+pointBytes*len(points)+cornerBytes*len(m.pointIndices)), "normals"); err != nil {
		return nil, err
	}
	areaNormals, normals := make([]mgl32.Vec3, m.getFaceCount()), make([]mgl32.Vec3, len(points))
	for face := range areaNormals {
		indices := m.pointIndices[m.faceStarts[face]:m.faceStarts[face+1]]
		x, y, z := m.computeAreaNormal(points, indices)
		areaNormals[face] = mgl32.Vec3{x, y, z}
		for _, point := range indices {
			n := &normals[point]
			n[0], n[1], n[2] = n[0]+x, n[1]+y, n[2]+z
		}
	}
	builder.NormalizeNormals(normals)
	d := &primvarData{width: 3, interpolation: layer.Vertex}
	if normals, d.indices = m.splitCreases(normals, areaNormals); d.indices != nil {
		d.interpolation = layer.FaceVarying
	}
	d.components = unsafe.Slice(&normals[0][0], 3*len(normals))
	return d, nil
}

func (m *mesh) computeAreaNormal(points []mgl32.Vec3, indices []int32) (x, y, z float32) {
	for i := 2; i < len(indices); i++ {
		a, b, c := &points[indices[0]], &points[indices[i-1]], &points[indices[i]]
		ux, uy, uz, vx, vy, vz := b[0]-a[0], b[1]-a[1], b[2]-a[2], c[0]-a[0], c[1]-a[1], c[2]-a[2]
		x, y, z = x+uy*vz-uz*vy, y+uz*vx-ux*vz, z+ux*vy-uy*vx
	}
	if m.isLeftHanded {
		return -x, -y, -z
	}
	return x, y, z
}

// isWithinAngle reports whether the cosine of the angle between a and b is at least minCosine, or either vector is
// zero. minCosine must be positive.
func isWithinAngle(a, b *mgl32.Vec3, minCosine float64) bool {
	ax, ay, az, bx, by, bz := float64(a[0]), float64(a[1]), float64(a[2]), float64(b[0]), float64(b[1]), float64(b[2])
	dot := ax*bx + ay*by + az*bz
	return dot >= 0 && dot*dot >= minCosine*minCosine*(ax*ax+ay*ay+az*az)*(bx*bx+by*by+bz*bz)
}

// splitCreases computes a separate normal for each face corner of a point on a crease. extended is normals followed by
// those corner normals. indices maps every face corner to an element of extended. indices is nil if the mesh has no
// crease. areaNormals contains the area-weighted normal of each face.
func (m *mesh) splitCreases(normals, areaNormals []mgl32.Vec3) (extended []mgl32.Vec3, indices []int32) {
	const maxValence = 64 // bounds the quadratic cost; the corners of a point with more faces use their face normals
	isSharp, hasCrease := make([]bool, len(normals)), false
	for face := range areaNormals {
		for _, point := range m.pointIndices[m.faceStarts[face]:m.faceStarts[face+1]] {
			if !isWithinAngle(&areaNormals[face], &normals[point], halfCreaseCosine) {
				isSharp[point], hasCrease = true, true
			}
		}
	}
	if !hasCrease {
		return normals, nil
	}
	// The corners of each sharp point form a linked list. firstLinks and cornerLink.next store an index into links plus
	// 1, or 0 at the end of a list.
	type cornerLink struct{ face, faceVertex, next int32 }
	var links []cornerLink
	firstLinks := make([]int32, len(normals))
	for face := range int32(len(areaNormals)) {
		for i := m.faceStarts[face]; i < m.faceStarts[face+1]; i++ {
			if point := m.pointIndices[i]; isSharp[point] {
				links = append(links, cornerLink{face, i, firstLinks[point]})
				firstLinks[point] = int32(len(links))
			}
		}
	}
	pointCount := len(normals)
	extended, indices = slices.Grow(normals, len(links)), slices.Clone(m.pointIndices)
	for _, link := range links {
		var sum mgl32.Vec3
		for next, valence := firstLinks[m.pointIndices[link.faceVertex]], 0; next != 0; next, valence = links[next-1].next, valence+1 {
			if valence == maxValence {
				sum = areaNormals[link.face]
				break
			}
			if neighbor := &areaNormals[links[next-1].face]; isWithinAngle(neighbor, &areaNormals[link.face], creaseCosine) {
				sum = sum.Add(*neighbor)
			}
		}
		indices[link.faceVertex], extended = int32(len(extended)), append(extended, sum)
	}
	builder.NormalizeNormals(extended[pointCount:])
	return extended, indices
}
