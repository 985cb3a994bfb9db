package collada

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/assimp/curve"
)

var errUnsupportedTarget = errors.New("only transforms and morph weights can be animated")

// transformValueCounts maps the name of each supported transform element to its number of values.
var transformValueCounts = map[string]int{"translate": 3, "scale": 3, "rotate": 4, "lookat": 9, "matrix": 16}

// channel binds a curve to consecutive values of a transform element, or of a morph's weights.
type channel struct {
	*curve.Curve
	target          *element
	firstValueIndex int
}

func (p *preparer) parseChannel(channelElement *element) (c channel, err error) {
	address := channelElement.getAttribute("target")
	var member string
	if c.target, member = p.resolveAddress(address); c.target == nil {
		return c, errors.New("the target does not exist")
	}
	valueCount := transformValueCounts[c.target.name]
	if morphID, isWeights := p.morphIDsByWeights[c.target]; isWeights {
		valueCount = len(p.Morphs[morphID].Weights)
	} else if valueCount == 0 || c.target.parent.name != "node" {
		return c, errUnsupportedTarget
	}
	if c.Curve, err = p.parseCurve(p.resolveURL(channelElement, "source")); err != nil {
		return c, err
	}
	if c.firstValueIndex = parseMember(member); c.firstValueIndex < 0 || c.firstValueIndex > valueCount-c.ComponentCount {
		return c, fmt.Errorf("%d components do not fit the target's %d values", c.ComponentCount, valueCount)
	}
	return c, nil
}

func (t *tree) parseCurve(sampler *element) (*curve.Curve, error) {
	parseSource := func(semantic string) []float64 {
		return t.findSource(sampler, semantic).findChild("float_array").parseNumbers()
	}
	c, err := curve.New(parseSource("INPUT"), parseSource("OUTPUT"))
	if err != nil {
		return nil, err
	}
	c.InTangents, c.OutTangents = parseSource("IN_TANGENT"), parseSource("OUT_TANGENT")
	hasControlPoints := len(c.InTangents) == 2*len(c.Values) && len(c.OutTangents) == 2*len(c.Values)
	names := bytes.Fields(t.findSource(sampler, "INTERPOLATION").findChild("Name_array").getContent())
	for i, name := range names[:min(len(names), len(c.Times))] {
		if string(name) == "STEP" {
			c.Interpolations[i] = curve.Step
		} else if string(name) == "BEZIER" && hasControlPoints {
			c.Interpolations[i] = curve.Bezier
		}
	}
	return c, nil
}

// resolveAddress returns the element that an address such as "id/sid.X" or "id(2)" refers to, and the member selector
// (".X" or "(2)"). It tries several split positions between the path and the selector, because an ID or a scoped ID
// (SID) may itself contain a dot.
func (t *tree) resolveAddress(address string) (target *element, member string) {
	for _, end := range []int{len(address), strings.IndexByte(address, '('), strings.LastIndexByte(address, '.')} {
		if end < 0 {
			continue
		}
		path := strings.Split(address[:end], "/")
		target = t.byID[path[0]]
		for _, sid := range path[1:] {
			target = findScopedElement(target, sid)
		}
		if target != nil {
			return target, address[end:]
		}
	}
	return nil, ""
}

// findScopedElement returns the descendant of scope that has sid, or nil. It searches breadth-first, and skips the
// descendants of nested nodes. scope may be nil.
func findScopedElement(scope *element, sid string) *element {
	if scope == nil {
		return nil
	}
	for queue := slices.Clone(scope.children); len(queue) > 0; queue = queue[1:] {
		if queue[0].getAttribute("sid") == sid {
			return queue[0]
		}
		if queue[0].name != "node" {
			queue = append(queue, queue[0].children...)
		}
	}
	return nil
}

// parseMember returns the index of the first value that member selects, or -1.
func parseMember(member string) int {
	var first, second int
	switch count, _ := fmt.Sscanf(member, "(%d)(%d)", &first, &second); {
	case count > 0:
		return first + 4*second // exporters write (column)(row) for the row-major matrix
	case member == "":
		return 0
	}
	return slices.Index([]string{".X", ".Y", ".Z", ".ANGLE"}, member)
}

// toMatrix returns the matrix of a transform element with the given name and values v.
func toMatrix(name string, v *[16]float64) mgl64.Mat4 {
	switch vector := mgl64.Vec3(v[:3]); {
	case name == "translate":
		return mgl64.Translate3D(vector.Elem())
	case name == "scale":
		return mgl64.Scale3D(vector.Elem())
	case name == "rotate" && vector.Len() > 0:
		return mgl64.HomogRotate3D(mgl64.DegToRad(v[3]), vector.Normalize())
	case name == "lookat":
		return mgl64.LookAtV(vector, mgl64.Vec3(v[3:6]), mgl64.Vec3(v[6:9])).Inv()
	case name == "matrix":
		return mgl64.Mat4(*v).Transpose()
	}
	return mgl64.Ident4()
}
