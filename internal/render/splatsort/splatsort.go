// Package splatsort orders Gaussian splats from back to front on the CPU, for drivers without compute shaders. Its sort
// keys and culling match shaders/splat/visibility.glsl. It does not depend on OpenGL.
package splatsort

import (
	"math"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/base/radix"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/scene"
)

// View contains the camera parameters of a sort. In view space, x is right, y is up and z is depth.
type View struct {
	IsPerspective bool // if true, splats are sorted by distance from the eye; if false, by depth
	// The frustum's half width and half height at depth z are FrustumSlope × z + FrustumOffset.
	FrustumSlope, FrustumOffset mgl32.Vec2
	CullsFrustum                bool
	// A splat's LOD radius is the largest geometric error at which it is still drawn. A splat at distance d is culled
	// unless its squared LOD radius exceeds LODSlope × d² + LODOffset. If both fields are 0, this test is skipped.
	LODSlope, LODOffset float32
}

// Instance is a visible occurrence of a splat cloud in the scene.
type Instance struct {
	Cloud      *batch.SplatCloud
	ToView     [3]mgl32.Vec4 // rows of the object-to-view matrix
	Scale      float32       // the largest axis scale of ToView
	FirstIndex uint32        // index of the first splat, among the splats of all instances
}

// Result is the output of a sort.
type Result struct {
	Order    []uint32 // indices of the splats to draw, from back to front; valid until the next Start call
	Duration time.Duration
}

// Sorter runs one sort at a time in the background, and reuses its memory. The zero value is idle.
type Sorter struct {
	results          chan Result // nil if idle
	ranges           []splatRange
	entries, scratch []radix.Entry
}

// splatRange is the range of an instance's splats for which one parallel task generates keys.
type splatRange struct {
	Instance
	start, end int
	offset     int           // offset of the range in Sorter.scratch during key generation, and then in Sorter.entries
	entries    []radix.Entry // sort entries of the splats that are drawn
}

// IsRunning reports whether a sort has been started whose result Wait has not yet returned.
func (s *Sorter) IsRunning() bool { return s.results != nil }

// Start begins a sort. No other sort may be running.
func (s *Sorter) Start(view View, instances []Instance) {
	const maxRangeLength = 32 << 10
	totalCount := 0
	s.ranges = s.ranges[:0]
	for _, instance := range instances {
		for start, count := 0, len(instance.Cloud.Positions); start < count; start += maxRangeLength {
			end := min(start+maxRangeLength, count)
			s.ranges, totalCount = append(s.ranges, splatRange{Instance: instance, start: start, end: end, offset: totalCount}), totalCount+end-start
		}
	}
	results := make(chan Result, 1)
	s.results = results
	go func() {
		startTime := time.Now()
		order := s.sortRanges(&view, totalCount)
		results <- Result{order, time.Since(startTime)}
	}()
}

// Wait blocks for at most timeout, and returns the result of the running sort if it has finished.
func (s *Sorter) Wait(timeout time.Duration) (result Result, isDone bool) {
	if len(s.results) == 0 && timeout <= 0 {
		return result, false
	}
	select {
	case result = <-s.results:
		s.results = nil
		return result, true
	case <-time.After(max(timeout, time.Microsecond)):
		return result, false
	}
}

func (s *Sorter) sortRanges(view *View, totalCount int) []uint32 {
	if len(s.entries) < totalCount {
		s.entries, s.scratch = memory.Allocate[radix.Entry](totalCount), memory.Allocate[radix.Entry](totalCount)
	}
	parallel.ForEach(len(s.ranges), func(i int) {
		r := &s.ranges[i]
		r.entries = r.generateKeys(s.scratch[r.offset:][:r.end-r.start], view)
	})
	count := 0
	for i := range s.ranges {
		s.ranges[i].offset, count = count, count+len(s.ranges[i].entries)
	}
	parallel.ForEach(len(s.ranges), func(i int) { copy(s.entries[s.ranges[i].offset:], s.ranges[i].entries) })
	sorted := s.scratch[:count]
	radix.SortEntries(sorted, s.entries[:count])
	// The order slice reuses the memory of s.entries, which is not needed after the sort.
	order := unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(s.entries))), count)
	parallel.ForEachRange(count, 128<<10, func(start, end int) {
		for i, entry := range sorted[start:end] {
			order[start+i] = entry.GetValue()
		}
	})
	return order
}

// generateKeys writes a sort entry to entries for each splat of r that is not culled, and returns the filled prefix.
func (r *splatRange) generateKeys(entries []radix.Entry, view *View) []radix.Entry {
	positions, shapes, radii := r.Cloud.Positions[r.start:r.end], r.Cloud.Splats.Shapes[r.start:r.end], r.Cloud.LODRadii
	hasLOD, count := view.LODSlope+view.LODOffset > 0, 0
	for i := range positions {
		p := &positions[i]
		x, y, z := transformCoordinate(&r.ToView[0], p), transformCoordinate(&r.ToView[1], p), transformCoordinate(&r.ToView[2], p)
		squaredDistance := float32(x*x) + float32(y*y) + float32(z*z)
		if hasLOD {
			if radius := r.Scale * scene.UnpackMagnitude(radii[r.start+i]); !(radius*radius > view.LODSlope*squaredDistance+view.LODOffset) {
				continue
			}
		}
		if view.CullsFrustum && !view.intersectsFrustum(x, y, z, scene.SplatCutoff*r.Scale*shapes[i].GetMaxScale()) {
			continue
		}
		if view.IsPerspective {
			z = squaredDistance
		}
		// The key decreases as z increases, for both positive and negative z, so ascending keys are in back-to-front order.
		bits := math.Float32bits(z)
		entries[count] = radix.NewEntry(bits^(^uint32(int32(bits)>>31)>>1), r.FirstIndex+uint32(r.start+i))
		count++
	}
	return entries[:count]
}

// transformCoordinate returns p transformed by one matrix row. The float32 conversions prevent fused multiply-adds, so
// that the result is rounded as in the shader.
func transformCoordinate(row *mgl32.Vec4, p *mgl32.Vec3) float32 {
	return float32(row[0]*p[0]) + float32(row[1]*p[1]) + float32(row[2]*p[2]) + row[3]
}

func (v *View) intersectsFrustum(x, y, z, radius float32) bool {
	halfWidth, halfHeight := v.FrustumSlope[0]*(z+radius)+v.FrustumOffset[0]+radius, v.FrustumSlope[1]*(z+radius)+v.FrustumOffset[1]+radius
	return x*x <= halfWidth*halfWidth && y*y <= halfHeight*halfHeight && (z > 0 || !v.IsPerspective)
}
