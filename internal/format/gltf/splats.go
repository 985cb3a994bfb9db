package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

const splatExtension = "KHR_gaussian_splatting"

// splatPlan contains the KHR_gaussian_splatting parameters of a primitivePlan.
type splatPlan struct {
	degree   int
	isLinear bool
}

// splatAttributeFormat describes an attribute of KHR_gaussian_splatting. The format of a semanticSplat attribute a is
// listSplatAttributeFormats()[a.setIndex].
type splatAttributeFormat struct {
	name           string
	componentCount uint8
}

// The set indices of semanticSplat.
const (
	splatRotation = iota
	splatScale
	splatOpacity
	splatColor
	firstSplatHarmonic
)

func listSplatAttributeFormats() []splatAttributeFormat {
	formats := []splatAttributeFormat{{splatExtension + ":ROTATION", 4}, {splatExtension + ":SCALE", 3}, {splatExtension + ":OPACITY", 1}}
	for degree := range scene.MaxSplatDegree + 1 {
		for order := range 2*degree + 1 {
			formats = append(formats, splatAttributeFormat{fmt.Sprintf("%s:SH_DEGREE_%d_COEF_%d", splatExtension, degree, order), 3})
		}
	}
	return formats
}

// prepareSplats replaces all attributes of p except POSITION with the attributes of KHR_gaussian_splatting. If the mode
// is not POINTS or a required attribute is missing, it adds a diagnostic and leaves p unchanged.
func (r *reader) prepareSplats(declared *document.Primitive, p *primitivePlan) error {
	location, extension := p.getPath(), declared.Extensions.Splats
	r.recordExtensionUse(splatExtension, location)
	if p.mode != modePoints {
		r.reportRepair(location, "%s requires the mode POINTS, and is ignored", splatExtension)
		return nil
	}
	attributes, formats := slices.Clip(p.attributes[:1]), listSplatAttributeFormats()
	for setIndex, format := range formats {
		index := declared.Attributes.Find(format.name)
		if !index.IsSet {
			break
		}
		a, err := r.resolveAccessor(index, location.withProperty(format.name))
		if err != nil {
			return err
		}
		if a.componentCount != format.componentCount {
			return location.formatError("%s has %d components, expected %d", format.name, a.componentCount, format.componentCount)
		}
		attributes = append(attributes, attribute{semantic: semanticSplat, setIndex: setIndex, accessor: a})
	}
	foundCount, plan := len(attributes)-1, &splatPlan{isLinear: extension.ColorSpace == "lin_rec709_display"}
	if foundCount < firstSplatHarmonic {
		r.reportRepair(location, "%s is missing; the splats are drawn as points", formats[foundCount].name)
		return nil
	}
	for firstSplatHarmonic+scene.CountHarmonics(plan.degree+1) <= foundCount {
		plan.degree++
	}
	usedCount := firstSplatHarmonic + scene.CountHarmonics(plan.degree)
	if slices.ContainsFunc(formats[usedCount:], func(f splatAttributeFormat) bool { return declared.Attributes.Find(f.name).IsSet }) {
		r.reportRepair(location, "%s is missing; spherical harmonics above degree %d are ignored", formats[foundCount].name, plan.degree)
	}
	if len(p.targets) > 0 || findAccessor(p.attributes, semanticJoints, 0) != nil {
		r.reportRepair(location, "morph targets and skins do not apply to splats")
	}
	r.checkSplatProperties(extension, location)
	p.attributes, p.splats = attributes[:1+usedCount], plan
	for _, a := range p.attributes[1:] {
		r.registerAccessorUse(a.accessor, &r.model.ByteCounts.Geometry, 0) // readSplats reserves the memory
	}
	return nil
}

func (r *reader) checkSplatProperties(extension *document.Splats, location jsonPath) {
	for _, property := range []struct {
		name, value string
		supported   []string // the default is first
	}{
		{"kernel", extension.Kernel, []string{"ellipse"}},
		{"colorSpace", extension.ColorSpace, []string{"srgb_rec709_display", "lin_rec709_display"}},
		{"projection", extension.Projection, []string{"perspective"}},
		{"sortingMethod", extension.SortingMethod, []string{"cameraDistance"}},
	} {
		if property.value != "" && !slices.Contains(property.supported, property.value) {
			r.reportRepair(location, "splat %s %.80q is not supported; %q is used", property.name, property.value, property.supported[0])
		}
	}
}

// readSplats fills g with the decoded splats. On entry, g contains only the indices that decompressDraco may have set.
func (p *primitivePlan) readSplats(g *scene.Geometry) error {
	vertexCount := p.attributes[0].accessor.count
	for _, a := range p.attributes {
		if a.accessor.count < vertexCount {
			return fmt.Errorf("%v count %d is less than the vertex count %d", a, a.accessor.count, vertexCount)
		}
	}
	columns, byteCount := make([][]float32, len(p.attributes)), int64(0)
	for _, a := range p.attributes {
		byteCount += 4 * int64(a.accessor.count) * int64(a.accessor.componentCount)
	}
	if err := p.src.Reserve(byteCount, "splat attributes"); err != nil {
		return err
	}
	defer p.src.Release(byteCount)
	for i, a := range p.attributes {
		componentCount := int(a.accessor.componentCount)
		if a.semantic == semanticPosition {
			componentCount = 3 // also for a VEC4 accessor
		}
		columns[i] = memory.Allocate[float32](a.accessor.count * componentCount)
		if err := readComponents(p.reporter, a.accessor, columns[i]); err != nil {
			return err
		}
	}
	g.Positions = castSlice[mgl32.Vec3](columns[0])
	if err := p.readIndices(g); err != nil {
		return err
	}
	writer, err := builder.NewSplatWriter(p.src, g.GetIndexCount(), p.splats.degree)
	if err != nil {
		return err
	}
	writer.IsLinear = p.splats.isLinear
	const splatsPerTask = 16 << 10
	if err := parallel.TryEachRange(g.GetIndexCount(), splatsPerTask, func(start, end int) error {
		writeSplats(writer, g, columns[1:], start, end)
		return p.src.GetContext().Err()
	}); err != nil {
		return err
	}
	geometry, err := writer.FinishGeometry(p.getPath().formatPointer())
	if err != nil {
		return err
	}
	if *g = *geometry; p.targetCount > 0 {
		g.MorphTargets = make([]scene.MorphTarget, p.targetCount)
	}
	return nil
}

// writeSplats stores the splats with indices in [start, end) in writer. columns contains the decoded components of each
// semanticSplat attribute, by set index.
func writeSplats(writer *builder.SplatWriter, g *scene.Geometry, columns [][]float32, start, end int) {
	harmonics := make([]mgl32.Vec3, len(columns)-firstSplatHarmonic)
	for i := start; i < end; i++ {
		vertex := int(g.GetVertexIndex(i))
		splat := builder.Splat{
			Position: g.Positions[vertex], Rotation: mgl32.Vec4(columns[splatRotation][4*vertex:]),
			Scale: mgl32.Vec3(columns[splatScale][3*vertex:]), Opacity: columns[splatOpacity][vertex],
		}
		for channel := range splat.Color {
			splat.Color[channel] = builder.DecodeSplatColor(columns[splatColor][3*vertex+channel])
		}
		for j := range harmonics {
			harmonics[j] = mgl32.Vec3(columns[firstSplatHarmonic+j][3*vertex:])
		}
		writer.SetSplat(i, &splat)
		writer.SetHarmonics(i, harmonics)
	}
}

// checkSplatTotal rejects a file whose splat count, summed over all nodes and instances, exceeds builder.MaxSplatCount.
// It also reserves the depth sorting memory of every instance, because the renderer sorts all splats together.
func (r *reader) checkSplatTotal() error {
	totalCount, isCounted := int64(0), map[int]bool{}
	for i := range r.model.Nodes {
		node := &r.model.Nodes[i]
		meshCount := r.splatCounts[node.Mesh]
		if meshCount == 0 {
			continue
		}
		count := meshCount * int64(max(1, len(node.Instances)))
		if totalCount += count; totalCount > builder.MaxSplatCount {
			return newElementPath("nodes", i).formatError("cumulative splat count %d exceeds the limit of %d", totalCount, builder.MaxSplatCount)
		}
		if !isCounted[node.Mesh] {
			count, isCounted[node.Mesh] = count-meshCount, true // NewSplatWriter reserves the sort memory of the first instance
		}
		r.pendingBytes += count * builder.SplatSortBytes
	}
	return r.reservePendingBytes("splat instances")
}
