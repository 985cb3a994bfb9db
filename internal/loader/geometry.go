package loader

import (
	"context"
	"fmt"
	"sync/atomic"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format"
	"orbitviewer/internal/geometry/tangent"
	"orbitviewer/internal/scene"
)

// LoadGeometry opens a model and decodes its geometry synchronously. It is for callers that do not render, so it generates no
// tangents. The returned function closes the model's files.
func LoadGeometry(ctx context.Context, input Input) (*scene.Model, func(), error) {
	var f fileSet
	model, err := f.openModel(ctx, input, format.Read)
	if err == nil {
		err = runFileTask(model.Path, func() error {
			err := decodeGeometry(ctx, model, listPrimitives(model), nil, new(atomic.Int64))
			f.collectDiagnostics()
			return err
		})
	}
	if err != nil {
		f.closeSources()
		return nil, nil, err
	}
	return model, f.closeSources, nil
}

type primitiveRef struct{ meshIndex, primitiveIndex int }

func (r primitiveRef) getPrimitive(model *scene.Model) *scene.Primitive {
	return model.Meshes[r.meshIndex].Primitives[r.primitiveIndex]
}

func (r primitiveRef) formatPointer() string {
	return fmt.Sprintf("/meshes/%d/primitives/%d", r.meshIndex, r.primitiveIndex)
}

// geometryProcessor post-processes decoded geometry before Primitive.Publish makes it visible to other goroutines.
type geometryProcessor func(primitiveRef, *scene.Geometry) *scene.Geometry

// newTangentProcessor returns a processor that generates missing tangents. Generation can fail, for example at the memory
// limit. The processor then adds a diagnostic and returns the decoded geometry, and the shader derives the tangents.
func (f *fileSet) newTangentProcessor(ctx context.Context, model *scene.Model) geometryProcessor {
	generator := tangent.NewGenerator(model)
	return func(ref primitiveRef, decoded *scene.Geometry) *scene.Geometry {
		primitive, src := ref.getPrimitive(model), f.sources[0]
		if f.merged != nil {
			src = f.sources[f.merged.FindModelOfMesh(ref.meshIndex)]
		}
		generated, err := generator.EnsureTangents(ctx, src, primitive, decoded)
		if err != nil {
			model.Report.Add(scene.Repair, ref.formatPointer(), fmt.Sprint("per-triangle tangents are used: ", err))
			return decoded
		}
		if generated != decoded {
			primitive.Decode = nil // lets the garbage collector free the replaced attributes, which the Decode closure references
		}
		return generated
	}
}

func listPrimitives(model *scene.Model) (refs []primitiveRef) {
	for meshIndex := range model.Meshes {
		for primitiveIndex := range model.Meshes[meshIndex].Primitives {
			refs = append(refs, primitiveRef{meshIndex, primitiveIndex})
		}
	}
	return refs
}

// decodeGeometry decodes and publishes the primitives in parallel. A primitive that fails to decode is dropped with a
// diagnostic. decodeGeometry returns an error only if all primitives fail or ctx is cancelled. processor may be nil.
func decodeGeometry(ctx context.Context, model *scene.Model, refs []primitiveRef, processor geometryProcessor, completedCount *atomic.Int64) error {
	errs := make([]error, len(refs))
	parallel.ForEach(len(refs), func(i int) {
		if errs[i] = ctx.Err(); errs[i] != nil {
			return
		}
		primitive := refs[i].getPrimitive(model)
		errs[i] = parallel.CatchPanic(func() error {
			geometry, err := primitive.Decode()
			if err != nil {
				return err
			}
			if processor != nil {
				geometry = processor(refs[i], geometry)
			}
			primitive.Publish(geometry)
			return nil
		})
		completedCount.Add(1)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failureCount := 0
	for i, err := range errs {
		if err != nil {
			failureCount++
			model.Report.AddLoadError(refs[i].formatPointer(), err)
		}
	}
	if failureCount > 0 && failureCount == len(refs) {
		return errs[0]
	}
	return nil
}
