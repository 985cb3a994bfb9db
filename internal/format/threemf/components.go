package threemf

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// maxTriangleCount limits the triangle count after all components are instantiated.
const maxTriangleCount = 1 << 31

// object is a mesh, or an assembly of other objects.
type object struct {
	name          string
	filament      int // 1-based filament number; 0 inherits the parent's filament
	origin        mgl64.Vec3
	positions     []mgl32.Vec3 // shared by the volumes of one <object>
	submeshes     []*submesh
	ownsPositions bool // positions is not shared: the <object> has at most one slicer volume, printing or not
	components    []component

	meshIndices map[int]int // mesh index by default filament; set by resolveMesh

	// countInstances sets these totals for one instance of the object, including its components.
	nodeCount, triangleCount int64

	isVisiting bool // true while the object is on the stack of countInstances, for cycle detection
}

type component struct {
	target    resourceKey
	object    *object // set by countInstances, unless the component is a volume of its parent's mesh
	transform mgl64.Mat4

	// name and filament are a slicer's settings for this instance, and override those fields of the object.
	name     string
	filament int
}

func (p *partReader) addComponent(parent *object, t *tag, settings volumeSettings) error {
	if settings.nonPrintingType != "" {
		return nil
	}
	target := resourceKey{p.part, t.parseIndex("objectid")}
	if part := t.getString("path"); part != "" {
		target.part = p.enqueuePart(part)
	}
	parent.components = append(parent.components, component{target: target, transform: t.parseTransform(), name: settings.name, filament: settings.filament})
	return p.src.Reserve(builder.NodeBytes, "components")
}

// countInstances validates the component graph and computes its node and triangle totals, visiting each object once. It
// uses an explicit stack because the nesting depth is unbounded.
func (r *reader) countInstances() error {
	type stackFrame struct {
		object        *object
		nextComponent int
	}
	for stack := []stackFrame{{object: &r.build}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		o := top.object
		if top.nextComponent == len(o.components) {
			o.nodeCount, o.isVisiting, stack = o.nodeCount+1, false, stack[:len(stack)-1]
			continue
		}
		c := &o.components[top.nextComponent]
		if c.object == nil {
			c.object = r.objects[c.target]
		}
		switch child, target := c.object, c.target; {
		case child == nil:
			return fmt.Errorf("object %d is referenced, but is not defined in %.200s", target.id, target.part)
		case child.isVisiting:
			return fmt.Errorf("object %d is in a component cycle", target.id)
		case child.nodeCount == 0:
			child.isVisiting, stack = true, append(stack, stackFrame{object: child})
		default:
			top.nextComponent++
			if o.nodeCount += child.nodeCount; o.nodeCount > source.MaxNodeCount {
				return fmt.Errorf("instantiated components exceed the limit of %d nodes", source.MaxNodeCount)
			}
			if o.triangleCount += child.triangleCount; o.triangleCount > maxTriangleCount {
				return fmt.Errorf("instantiated components exceed the limit of %d triangles", maxTriangleCount)
			}
		}
	}
	return nil
}

// instantiateBuild adds one node per object instance in the build, in breadth-first order.
func (r *reader) instantiateBuild() error {
	if len(r.build.components) == 0 {
		return errors.New("the file contains no geometry: <build> has no items")
	}
	if err := r.countInstances(); err != nil {
		return err
	}
	if r.build.triangleCount == 0 {
		return errors.New("the file contains no geometry: <build> has no triangles, and beam lattices and slices are not supported")
	}
	if err := r.src.Reserve(r.build.nodeCount*builder.NodeBytes, "nodes"); err != nil {
		return err
	}
	r.Nodes = make([]scene.Node, 0, r.build.nodeCount)
	type instance struct {
		*object
		effectiveFilament int
	}
	instances := make([]instance, 0, r.build.nodeCount) // indexed like r.Nodes
	for parentIndex, parent := scene.None, (instance{object: &r.build}); ; parentIndex, parent = parentIndex+1, instances[parentIndex+1] {
		for _, c := range parent.components {
			child := instance{c.object, cmp.Or(c.filament, c.object.filament, parent.effectiveFilament)}
			meshIndex, err := r.resolveMesh(child.object, child.effectiveFilament)
			if err != nil {
				return err
			}
			node, matrix := scene.NewNode(cmp.Or(c.name, child.name)), c.transform.Mul4(mgl64.Translate3D(child.origin.Elem()))
			node.Parent, node.Mesh, node.Matrix = parentIndex, meshIndex, &matrix
			r.AddNode(node)
			instances = append(instances, child)
		}
		if parentIndex+1 == len(instances) {
			return nil
		}
	}
}
