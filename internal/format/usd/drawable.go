package usd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/geom"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/shade"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/scene"
)

// geometry is the vertex data that prims with equal attributes share.
type geometry struct {
	plan   *geom.Plan
	result *geom.Result // nil if decoding failed
}

func (g *geometry) isTiled() bool {
	return slices.ContainsFunc(g.plan.Parts, func(part geom.Part) bool { return part.IsTiled })
}

// drawable is a geometric prim with its materials and its skeleton binding.
type drawable struct {
	*geometry
	prim        *stage.Prim
	name        string
	appearances []shade.Appearance // indexed like plan.Parts
	binding     *skeletonBinding   // nil if the prim is not deformed by a skeleton

	isConverted       bool
	appearanceIndices []int // for each primitive, an index into the appearances that collectAppearances returns
	mesh              int
}

// drawItem is a drawable and the node that draws it.
type drawItem struct {
	*drawable
	node      int
	purpose   string
	animation *stage.Prim // the skeleton's SkelAnimation; nil if there is none
}

func (c *converter) addDrawItem(info *primInfo, state *inheritedState) {
	d := drawItem{drawable: info.drawable, node: state.parent, purpose: state.purpose}
	c.hasRenderPurpose = c.hasRenderPurpose || d.purpose == "render"
	if state.instances != nil {
		instances := c.multiplyInstances(state.instances, []mgl64.Mat4{state.matrix})
		d.node = c.addChildNode(info.name, state.parent)
		c.Nodes[d.node].Instances, c.Nodes[d.node].Hidden = instances, state.isHidden
	} else if d.binding != nil {
		c.unboundDrawItems = append(c.unboundDrawItems, len(c.drawItems))
	}
	c.drawItems = append(c.drawItems, d)
}

func (c *converter) prepareDrawable(scope *stage.Scope) *drawable {
	const planBytes = 2048 // approximate memory use per part
	prim, plan := scope.Prim, geom.NewPlan(scope, c.timeline)
	d := &drawable{prim: prim, name: copyName(prim.Name), mesh: scene.None}
	surface := c.library.FindSurface(scope)
	c.addPart(d, plan, scope, surface, stage.Attribute{})
	if prim.TypeName == "Mesh" {
		for _, subset := range prim.ListChildren() {
			if c.isMaterialSubset(subset) {
				c.addPart(d, plan, scope, c.library.FindSurface(stage.NewScope(scope, subset)), subset.GetAttribute("indices"))
			}
		}
		d.binding = c.prepareDeformation(plan, scope)
	}
	c.recordError(c.budget.Reserve(planBytes*int64(len(plan.Parts)), "meshes"))
	hash := plan.ComputeHash(c.hashSeed)
	if d.geometry = c.geometriesByHash[hash]; d.geometry == nil {
		d.geometry = &geometry{plan: plan}
		c.geometriesByHash[hash], c.geometries = d.geometry, append(c.geometries, d.geometry)
	}
	return d
}

// isMaterialSubset reports whether prim is a GeomSubset of faces for material binding. It accepts a subset that has
// either the familyName "materialBind" or a material binding, because some exporters omit familyName.
func (c *converter) isMaterialSubset(prim *stage.Prim) bool {
	if prim.TypeName != "GeomSubset" || !prim.IsDefined || !prim.HasPropertyPrefix("material:binding") && prim.GetAttribute("familyName").GetString(c.timeline.RestTime) != "materialBind" {
		return false
	}
	elementType := prim.GetAttribute("elementType").GetString(c.timeline.RestTime)
	return elementType == "" || elementType == "face"
}

// addPart appends a part with the given faces to plan.Parts, and its appearance to d.appearances. surface is nil if the
// part has no supported material.
func (c *converter) addPart(d *drawable, plan *geom.Plan, scope *stage.Scope, surface *shade.Surface, faces stage.Attribute) {
	part := geom.Part{Faces: faces}
	// A part is single-sided only if doubleSided is authored as false. Back-face culling is optional in USD, and many
	// files that need double-sided rendering omit the attribute.
	a := shade.Appearance{Surface: surface, Topology: plan.GetTopology(), IsSingleSided: d.prim.GetAttribute("doubleSided").GetNumber(c.timeline.RestTime, 1) == 0}
	colorName, opacityName := "displayColor", "displayOpacity"
	if surface != nil {
		colorName, opacityName = surface.ColorName, surface.OpacityName
		for _, name := range surface.UVNames {
			part.UVs = append(part.UVs, c.findUVs(scope, name))
		}
		part.IsTiled = surface.IsTiled
	}
	// readColor looks up the primvar called name. For a constant primvar, it stores the value in factors and returns an
	// empty primvar. Otherwise it sets factors to 1 and returns the primvar.
	readColor := func(name string, factors []float32) (primvar stage.Primvar, isPresent bool) {
		if name != "" {
			primvar = scope.FindPrimvar(name)
		}
		if !primvar.Values.HasValue() {
			return primvar, false
		}
		tuple, width := layer.Tuple{1, 1, 1}, len(factors)
		if primvar.IsConstant() || !plan.SupportsPrimvars() {
			if primvar.Values.IsAnimated() {
				c.stage.WarnUnsupported(d.prim.GetPath(), "the animation of colours and texture coordinates is ignored")
			}
			tuple, width = primvar.GetFirstElement(c.timeline.RestTime)
			primvar = stage.Primvar{}
		}
		for i := range factors {
			factors[i] = float32(builder.ClampUnit(tuple[i]))
		}
		return primvar, width >= len(factors)
	}
	part.Color, a.HasColor = readColor(colorName, a.Color[:3])
	part.Opacity, a.HasOpacity = readColor(opacityName, a.Color[3:])
	plan.Parts, d.appearances = append(plan.Parts, part), append(d.appearances, a)
}

// findUVs returns the UV primvar called name; an empty name selects "st". If that primvar has no value, it falls back
// to "st", and then to the prim's first two-component primvar. If no fallback exists, it adds a warning and returns an
// empty primvar.
func (c *converter) findUVs(scope *stage.Scope, name string) stage.Primvar {
	if primvar := scope.FindPrimvar(cmp.Or(name, "st")); primvar.Values.HasValue() {
		return primvar
	}
	for _, property := range append([]string{"primvars:st"}, scope.Prim.ListPropertyNames("primvars:")...) {
		candidate := strings.TrimPrefix(property, "primvars:")
		if primvar := scope.FindPrimvar(candidate); primvar.Values.GetHeldValue(c.timeline.RestTime).Width == 2 {
			if name != "" {
				c.stage.Warn(scene.Repair, scope.Prim.GetPath(), "primvar %.80q is missing; %.80q is used", name, candidate)
			}
			return primvar
		}
	}
	c.stage.Warn(scene.Repair, scope.Prim.GetPath(), "there are no texture coordinates; textures are not applied")
	return stage.Primvar{}
}
