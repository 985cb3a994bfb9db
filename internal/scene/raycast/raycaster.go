// Package raycast finds the nearest surface along a ray, using bounding volume hierarchies (BVHs) built in the background.
package raycast

import (
	"context"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Raycaster casts rays into one model. Call Cast only from the goroutine that owns the pose;
// the other methods are safe for concurrent use.
type Raycaster struct {
	done chan struct{}
	err  error

	objects        []sceneObject
	dynamicObjects []*sceneObject    // objects that a pose can transform or deform
	topLevel       bvh               // over objects, in world space relative to origin
	origin         mgl64.Vec3        // centre of the model; float32 boxes are relative to it, to preserve their precision
	alphaMaps      []*scene.AlphaMap // by image index

	// The pose and Pose.Version that topLevel was last refitted to. Each refit increments generation.
	pose                *animation.Pose
	version, generation uint64
	offsetVersion       uint64       // Pose.OffsetVersion
	positions           []mgl64.Vec3 // scratch buffer of getDeformedObject
}

// New returns immediately and builds the BVHs in the background, on all CPU cores but one. Call it after the geometry of
// model is published: primitives without geometry are never hit.
func New(ctx context.Context, model *scene.Model, decodeAlpha AlphaDecoder) *Raycaster {
	r := &Raycaster{done: make(chan struct{})}
	go func() {
		defer close(r.done)
		r.err = parallel.CatchPanic(func() error {
			r.buildHierarchies(ctx, model)
			r.alphaMaps = decodeAlphaMaps(ctx, model, decodeAlpha)
			return ctx.Err()
		})
	}()
	return r
}

// Wait blocks until the build ends. It returns the context's error, or a *parallel.PanicError.
func (r *Raycaster) Wait() error {
	<-r.done
	return r.err
}

// IsDone reports whether Wait would return immediately.
func (r *Raycaster) IsDone() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// IsReady reports whether the build has succeeded.
func (r *Raycaster) IsReady() bool { return r.IsDone() && r.err == nil }

func (r *Raycaster) buildHierarchies(ctx context.Context, model *scene.Model) {
	meshes := slices.Collect(maps.Values(r.collectObjects(model)))
	parallel.ForEachInBackground(len(meshes), func(i int) {
		mesh, leafSize := meshes[i], meshLeafSize
		if mesh.verticesPerElement == 1 {
			leafSize = pointLeafSize
		}
		if ctx.Err() == nil {
			mesh.bvh = buildBVH(ctx, mesh.geometry.GetIndexCount()/mesh.verticesPerElement, leafSize, mesh.extendBounds)
		}
	})
	parallel.ForEachInBackground(len(r.objects), func(i int) {
		if object, instances := &r.objects[i], model.Nodes[r.objects[i].node].Instances; instances != nil && ctx.Err() == nil {
			object.instanceBVH = buildBVH(ctx, len(instances), objectLeafSize, object.mesh.newInstanceBoundsFunc(instances))
		}
	})
	if ctx.Err() != nil {
		return
	}
	restPose := animation.NewPose(model)
	if bounds, _ := restPose.ComputeFramingBounds(scene.None); !bounds.IsEmpty() {
		r.origin = bounds.GetCenter()
	}
	for i := range r.objects {
		object := &r.objects[i]
		r.updateObjectBounds(object, restPose)
		if restPose.IsMovable(object.node) || object.isSkinned(model) || len(object.mesh.geometry.MorphTargets) > 0 {
			r.dynamicObjects = append(r.dynamicObjects, object)
		}
	}
	r.topLevel = buildBVH(ctx, len(r.objects), objectLeafSize, r.extendObjectBounds)
}

// collectObjects fills r.objects, and returns one meshBVH per primitive, not yet built.
func (r *Raycaster) collectObjects(model *scene.Model) map[*scene.Primitive]*meshBVH {
	meshes := map[*scene.Primitive]*meshBVH{}
	for node := range model.Nodes {
		if model.Nodes[node].Mesh == scene.None {
			continue
		}
		for _, primitive := range model.Meshes[model.Nodes[node].Mesh].Primitives {
			geometry, verticesPerElement := primitive.GetGeometry(), primitive.Topology.GetVerticesPerElement()
			if geometry == nil || geometry.GetIndexCount() < verticesPerElement {
				continue
			}
			if meshes[primitive] == nil {
				meshes[primitive] = &meshBVH{geometry: geometry, verticesPerElement: verticesPerElement}
			}
			r.objects = append(r.objects, sceneObject{node: node, primitive: primitive, mesh: meshes[primitive]})
		}
	}
	return meshes
}

func (r *Raycaster) updateObjectBounds(object *sceneObject, pose *animation.Pose) {
	bounds := pose.GetWorldBounds(object.node, object.primitive)
	if object.mesh.geometry.Splats != nil {
		bounds = object.computeSplatBounds(pose)
	}
	object.bounds = toBox32(scene.Box{Min: bounds.Min.Sub(r.origin), Max: bounds.Max.Sub(r.origin)})
}

func (r *Raycaster) extendObjectBounds(b *box32, elements []uint32) {
	for _, i := range elements {
		b.extendTo(&r.objects[i].bounds.min, &r.objects[i].bounds.max)
	}
}

// refitToPose refits the top-level BVH to pose. Only animation and node offsets require a refit; no BVH is rebuilt.
func (r *Raycaster) refitToPose(pose *animation.Pose) {
	hasNewOffsets := r.offsetVersion != pose.OffsetVersion || r.pose != pose && r.offsetVersion != 0
	if !hasNewOffsets && (len(r.dynamicObjects) == 0 || r.pose == pose && r.version == pose.Version) {
		return
	}
	r.pose, r.version, r.offsetVersion = pose, pose.Version, pose.OffsetVersion
	r.generation++
	if hasNewOffsets {
		for i := range r.objects {
			r.updateObjectBounds(&r.objects[i], pose)
		}
	} else {
		for _, object := range r.dynamicObjects {
			r.updateObjectBounds(object, pose)
		}
	}
	r.topLevel.refitFrom(&r.topLevel, r.extendObjectBounds)
}

// Filter contains the render settings that determine which surfaces a ray can hit.
type Filter struct {
	Radius  float64 // pick radius for lines and points, in pixels
	Culling CullMode
	Variant int            // index into Model.Variants, or scene.None
	Nodes   *scene.NodeSet // unless nil, only these subtrees can be hit

	IgnoresAlphaMask, IgnoresAlphaBlend bool // the view draws materials with that alpha mode as opaque

	// The section plane clips each point p with p·SectionNormal > SectionOffset. A zero SectionNormal disables it.
	SectionNormal mgl64.Vec3
	SectionOffset float64
	NoSectionCap  bool // the cross-section is not capped, as in wireframe mode
}

// NewDefaultFilter returns a filter with no section plane, the default materials and a pick radius of 4 pixels.
func NewDefaultFilter() Filter { return Filter{Radius: 4, Variant: scene.None} }

// Hit is a ray intersection, in world space.
type Hit struct {
	Point         mgl64.Vec3 // for lines and points, up to Filter.Radius pixels from the ray
	Distance      float64    // along the ray
	Normal        mgl64.Vec3 // unit face normal, oriented against the ray; for lines and points, the negated ray direction
	NearestVertex mgl64.Vec3 // vertex of the element nearest to Point, for snapping
	IsBackFace    bool
	IsSectionCap  bool // Point is on the cap of the section, in front of the element
	Node          int
	Instance      int // index into Node.Instances, or scene.None
	Primitive     *scene.Primitive
	Element       int     // index of the triangle, line or point within the primitive
	Surface       Surface // surface of the hit, if the element is a triangle; valid until the pose changes
}

// Outcome is the status of a ray cast. The Hit is valid only for Found.
type Outcome uint8

// The outcomes.
const (
	NotReady Outcome = iota
	Missed
	Found
)

// Cast returns the nearest hit along ray. The pose must be of the model passed to New.
// It returns NotReady instead of blocking while the BVHs are being built.
func (r *Raycaster) Cast(pose *animation.Pose, ray camera.Ray, filter Filter) (Hit, Outcome) {
	if !r.IsReady() {
		return Hit{}, NotReady
	}
	r.refitToPose(pose)
	query := newRayQuery(ray, filter)
	world := mgl64.Translate3D(r.origin.Elem())
	space := query.newTraversalSpace(&world, filter.Radius)
	query.traverseBVH(&r.topLevel, &space, func(i uint32) {
		if object := &r.objects[i]; pose.Visible[object.node] && (filter.Nodes == nil || filter.Nodes.ContainsSelfOrAncestor(object.node)) {
			r.intersectObject(&query, object, pose)
		}
	})
	if query.resolveSplats(); query.hit.Primitive == nil {
		return Hit{}, Missed
	}
	if query.hit.IsBackFace && filter.hasSectionCap(&pose.Materials[query.hit.Primitive.GetMaterial(filter.Variant)]) {
		filter.moveHitToCap(&query.hit, ray)
	}
	return query.hit, Found
}

// hasSectionCap reports whether the back faces of material m are rendered as the cap of the section.
func (f *Filter) hasSectionCap(m *scene.Material) bool {
	return f.SectionNormal != mgl64.Vec3{} && !f.NoSectionCap && m.IsOpaque()
}

// moveHitToCap moves a back-face hit to the point where ray enters the unclipped half-space. It does nothing if ray does
// not enter that half-space beyond ray.Near.
func (f *Filter) moveHitToCap(hit *Hit, ray camera.Ray) {
	slope := ray.Direction.Dot(f.SectionNormal)
	if distance := (f.SectionOffset - ray.Origin.Dot(f.SectionNormal)) / slope; slope < 0 && distance >= ray.Near {
		hit.Point, hit.Distance, hit.Normal = ray.GetPoint(distance), distance, f.SectionNormal.Normalize()
		hit.NearestVertex, hit.IsSectionCap = hit.Point, true
	}
}

func (r *Raycaster) intersectObject(query *rayQuery, object *sceneObject, pose *animation.Pose) {
	material := &pose.Materials[object.primitive.GetMaterial(query.filter.Variant)]
	base, posed, instances := r.resolveObject(object, pose)
	base.alphaTest = r.newAlphaTest(material, &query.filter)
	base.cullsBackFaces = query.filter.Culling == CullAlways || query.filter.Culling != CullNever && !material.DoubleSided
	base.cullsBackFaces = base.cullsBackFaces && !query.filter.hasSectionCap(material)
	if instances == nil {
		query.intersectMesh(&base)
		return
	}
	space := query.newTraversalSpace(&base.world, query.getPickRadius(base.mesh))
	query.traverseBVH(&posed.instanceBVH, &space, func(i uint32) {
		instance := base.toInstance(instances, int(i))
		query.intersectMesh(&instance)
	})
}

// CullMode selects which back faces a ray ignores.
type CullMode uint8

// The cull modes.
const (
	CullByMaterial CullMode = iota // back faces of single-sided materials
	CullAlways
	CullNever
)
