package animation

import (
	"math"
	"sync"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

const (
	shellCount = 48
	// Geometry outside the inlierCube is not an outlier if area >= minVisibleArea * diagonal². The diagonal is measured on the
	// bounds that include this geometry. The threshold is about 50 × 50 pixels in a view 1,000 pixels wide.
	minVisibleArea = 2.5e-3
	lineWidth      = 1e-3 // width of a line as a fraction of the diagonal: one pixel in a view 1,000 pixels wide
	// Geometry in shell i is a protrusion of the model, not an outlier, if i <= maxProtrusionShellCount and shell i+1 is
	// empty.
	maxProtrusionShellCount = 2

	maxVisitedPointCount = 1 << 18 // points contribute no area, so a subset is sufficient
	taskElementCount     = 1 << 15 // elements per parallel task
	chunkElementCount    = 128     // elements that are skipped together if their bounds are inside shell 0
)

// shell accumulates the elements in one range of distances from inlierCube.center. An element's distance is the Chebyshev
// distance of its farthest vertex.
type shell struct {
	bounds       scene.Box
	area, length float64 // total triangle area and total line length
}

// shellList is a list of concentric shells. Shell 0 is the inlierCube, each further shell has twice the outer distance of
// the previous shell, and the last shell is unbounded.
type shellList [shellCount]shell

func newShellList(c *inlierCube) *shellList {
	shells := new(shellList)
	for i := range shells {
		shells[i].bounds = scene.NewEmptyBox()
	}
	shells[0].bounds = c.sampleBounds
	return shells
}

// shellTask is a range of the elements of one instance.
type shellTask struct {
	*part
	instance, first, end int
}

// measureShells assigns every element to a shell. It skips elements inside the current bounds of shell 0, because they
// cannot change the result.
func (p *Pose) measureShells(parts []part, c *inlierCube) *shellList {
	tasks, pointCount := p.listShellTasks(parts, &c.sampleBounds)
	var mutex sync.Mutex
	shells := newShellList(c)
	parallel.ForEachRange(len(tasks), max(1, len(tasks)/256), func(first, end int) {
		partial := newShellList(c)
		for _, task := range tasks[first:end] {
			d := p.newDeformer(task.node, task.geometry)
			d.world = p.getInstanceMatrix(task.node, task.instance)
			partial.addElements(c, &d, task, 1+pointCount/maxVisitedPointCount)
		}
		mutex.Lock()
		defer mutex.Unlock()
		for i, s := range partial {
			shells[i] = shell{shells[i].bounds.Union(s.bounds), shells[i].area + s.area, shells[i].length + s.length}
		}
	})
	return shells
}

// listShellTasks returns the tasks for the instances that may extend beyond coreBounds, and the number of point elements in
// those tasks.
func (p *Pose) listShellTasks(parts []part, inlierBounds *scene.Box) (tasks []shellTask, pointCount int) {
	for i := range parts {
		item := &parts[i]
		if bounds := p.GetWorldBounds(item.node, item.primitive); containsBox(inlierBounds, &bounds) {
			continue
		}
		localBounds := addDisplacement(item.geometry.Bounds, p.computeMorphBounds(item.node, item.geometry))
		for instance := range item.instanceCount {
			if world := p.getInstanceMatrix(item.node, instance); !p.isSkinned(item.node, item.geometry) {
				if bounds := localBounds.Transform(&world); isCollapsed(&world, item.primitive.Topology) || item.instanceCount > 1 && containsBox(inlierBounds, &bounds) {
					continue
				}
			}
			for first := 0; first < item.elementCount; first += taskElementCount {
				tasks = append(tasks, shellTask{item, instance, first, min(first+taskElementCount, item.elementCount)})
			}
			if item.primitive.Topology == scene.Points {
				pointCount += item.elementCount
			}
		}
	}
	return tasks, pointCount
}

func (l *shellList) addElements(c *inlierCube, d *deformer, task shellTask, pointStride int) {
	topology := task.primitive.Topology
	if topology == scene.Points {
		for index := task.first; index < task.end; index += pointStride {
			l.addElement(c, d.computeElement(topology, index), topology)
		}
		return
	}
	for first := task.first; first < task.end; first += chunkElementCount {
		end := min(first+chunkElementCount, task.end)
		if d.jointMatrices == nil && d.morphs == nil {
			vertexCount := topology.GetVerticesPerElement()
			if bounds := computeRangeBounds(d.geometry, first*vertexCount, end*vertexCount).Transform(&d.world); containsBox(&l[0].bounds, &bounds) {
				continue
			}
		}
		for index := first; index < end; index++ {
			l.addElement(c, d.computeElement(topology, index), topology)
		}
	}
}

// computeRangeBounds returns the mesh-space bounds of a range of the indices of g.
func computeRangeBounds(g *scene.Geometry, first, end int) scene.Box {
	if g.Indices == nil {
		return scene.ComputeBounds(g.Positions[first:end])
	}
	return scene.ComputeIndexedBounds(g.Positions, g.Indices[first:end])
}

func (l *shellList) addElement(c *inlierCube, e element, topology scene.Topology) {
	bounds, s := e.computeBounds(), &l[0]
	if distance := getFarthestDistance(&bounds, c.center); distance > c.halfSize {
		s = &l[min(math.Ilogb(distance/c.halfSize)+1, shellCount-1)]
		if s.area += e.computeArea(); topology == scene.Lines {
			s.length += e[1].Sub(e[0]).Len()
		}
	}
	s.bounds = s.bounds.Union(bounds)
}

// computeInlierBounds returns the bounds of shells 0 to n, where n is the last shell with a protrusion or with visible
// geometry. An example of visible geometry is a ground plane that has too few triangles to be sampled.
func (l *shellList) computeInlierBounds() scene.Box {
	inlierBounds, bounds := l[0].bounds, l[0].bounds
	var area, length float64 // totals of the visited shells that are not in inlierBounds
	for i := 1; i < shellCount; i++ {
		bounds, area, length = bounds.Union(l[i].bounds), area+l[i].area, length+l[i].length
		diagonal := 2 * bounds.GetRadius()
		isProtrusion := i <= maxProtrusionShellCount && l[i+1].bounds.IsEmpty()
		if isProtrusion || area/diagonal+lineWidth*length >= minVisibleArea*diagonal {
			inlierBounds, area, length = bounds, 0, 0
		}
	}
	return inlierBounds
}
