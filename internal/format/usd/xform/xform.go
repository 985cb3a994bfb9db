// Package xform evaluates the transform operations of a prim (UsdGeomXformable).
package xform

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// maxOperationCount limits the length of xformOpOrder. For comparison, a Maya transform has about 12 operations.
const maxOperationCount = 256

// Local is the transform of a prim relative to its parent.
type Local struct {
	scene.Transform
	Matrix        *mgl64.Mat4 // if non-nil, Matrix overrides Transform, and Tracks is nil
	Tracks        []timeline.Track
	IgnoresParent bool
}

// GetMatrix returns the transform at the rest time.
func (l *Local) GetMatrix() mgl64.Mat4 {
	if l.Matrix != nil {
		return *l.Matrix
	}
	return l.Compose()
}

type operation struct {
	kind       string // such as translate or rotateXYZ
	attribute  stage.Attribute
	isInverted bool
}

// operationList is ordered from the outermost to the innermost operation, like xformOpOrder.
type operationList []operation

// Read returns the local transform of prim.
func Read(prim *stage.Prim, t *timeline.Timeline) Local {
	local := Local{Transform: NewIdentity()}
	var operations operationList
	var animatedAttributes []stage.Attribute
	for _, name := range prim.GetAttribute("xformOpOrder").GetStrings(t.RestTime) {
		if name == "!resetXformStack!" {
			operations, local.IgnoresParent = nil, true
			continue
		}
		name, isInverted := strings.CutPrefix(name, "!invert!")
		kind, _, _ := strings.Cut(strings.TrimPrefix(name, "xformOp:"), ":")
		attribute := prim.GetAttribute(name)
		if _, isValid := convertOperation(kind, layer.Tuple{}); !isValid && kind != "transform" || len(operations) == maxOperationCount {
			prim.GetStage().Warn(scene.Violation, prim.GetPath(), "transform operation %.80q is unknown or exceeds the limit of %d, and is ignored", name, maxOperationCount)
		} else if operations = append(operations, operation{kind, attribute, isInverted}); attribute.IsAnimated() {
			animatedAttributes = append(animatedAttributes, attribute)
		}
	}
	transform, matrix := operations.evaluateAt(t.RestTime)
	if local.Transform, local.Matrix = transform, matrix; !IsFinite(new(local.GetMatrix())) {
		prim.GetStage().Warn(scene.InvalidData, prim.GetPath(), "the transform is not finite, and is ignored")
		return Local{Transform: NewIdentity()}
	}
	if times := t.ListKeyTimes(animatedAttributes...); times != nil {
		s := sampler{operations: operations, timeline: t}
		if local.Tracks = s.sampleTracks(times); local.Tracks != nil {
			if local.Matrix = nil; s.hasShear {
				prim.GetStage().WarnUnsupported(prim.GetPath(), "the shear of an animated transform is not applied")
			}
		}
	}
	return local
}

// evaluateAt returns the product of the operations at time. If the product has a shear, the transform is an
// approximation and the matrix is exact; otherwise the matrix is nil.
func (operations operationList) evaluateAt(time float64) (scene.Transform, *mgl64.Mat4) {
	transform := NewIdentity()
	var matrix mgl64.Mat4 // accumulates the product if hasMatrix is true
	hasMatrix := false
	for _, op := range operations {
		tuple, width := op.attribute.GetTuple(time)
		if width == 0 {
			continue
		}
		var factor mgl64.Mat4
		if op.kind == "transform" {
			if factor = ToAffine(tuple); op.isInverted {
				factor = ToAffine(factor.Inv())
			}
		} else {
			inner, _ := convertOperation(op.kind, tuple)
			if op.isInverted {
				inner = invertOperation(inner)
			}
			if product, isExact := multiplyTransforms(transform, inner); isExact && !hasMatrix {
				transform = product
				continue
			}
			factor = inner.Compose()
		}
		if !hasMatrix {
			matrix, hasMatrix = transform.Compose(), true
		}
		matrix = matrix.Mul4(factor)
	}
	if !hasMatrix {
		return transform, nil
	}
	transform, isExact := Decompose(&matrix)
	if isExact {
		return transform, nil
	}
	return transform, new(matrix)
}

// convertOperation returns the transform for a translate, scale, rotate or orient operation. isValid is false for any
// other kind, including "transform".
func convertOperation(kind string, value layer.Tuple) (t scene.Transform, isValid bool) {
	t = NewIdentity()
	name := strings.TrimRight(kind, "XYZ")
	axes := kind[len(name):]
	switch {
	case kind == "translate":
		t.Translation = mgl64.Vec3(value[:])
	case kind == "scale":
		t.Scale = mgl64.Vec3(value[:])
	case kind == "orient":
		t.Rotation = scene.NormalizeRotation(mgl64.Vec4(value[:]))
	case name == "translate" && len(axes) == 1:
		t.Translation[axes[0]-'X'] = value[0]
	case name == "scale" && len(axes) == 1:
		t.Scale[axes[0]-'X'] = value[0]
	case name == "rotate" && (len(axes) == 1 || len(axes) == 3):
		for i := range len(axes) { // the first axis is applied first; the angles are in X, Y, Z order
			var axis mgl64.Vec3
			axisIndex := int(axes[i] - 'X')
			axis[axisIndex] = 1
			t.Rotation = mgl64.QuatRotate(mgl64.DegToRad(value[min(axisIndex, len(axes)-1)]), axis).Mul(t.Rotation)
		}
	default:
		return t, false
	}
	return t, true
}

// invertOperation inverts t, which must have only a translation, only a rotation or only a scale. A scale component of
// 0 remains 0.
func invertOperation(t scene.Transform) scene.Transform {
	for axis, scale := range t.Scale {
		if scale != 0 {
			t.Scale[axis] = 1 / scale
		}
	}
	t.Translation, t.Rotation = t.Translation.Mul(-1), t.Rotation.Conjugate()
	return t
}
