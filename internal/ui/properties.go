package ui

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/backend"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// maxPropertyGroupCount limits how many materials, and how many nodes with morph targets, the properties panel lists.
const maxPropertyGroupCount = 16

func (u *UI) drawProperties() {
	document := &u.Primary
	u.AllocateRow(1)
	if document.Selection == scene.None {
		u.DrawParagraph(widget.DisabledColor, "Click a part, here or in the view, to see its properties.")
		morphedNodes := u.modelCache.getMorphedNodes()
		for _, node := range morphedNodes[:min(len(morphedNodes), maxPropertyGroupCount)] {
			u.drawMorphSliders(node, formatNodeName(document.Model, node))
		}
		return
	}
	if len(document.SelectedNodes.ListNodes()) > 1 {
		imgui.SetCursorPosY(0)
		u.drawNamedHeading("Selection", u.formatSelectionName())
		u.DrawProperty("Size", u.formatDimensions(u.stats.selectionBounds))
		return
	}
	node := &document.Model.Nodes[document.Selection]
	u.drawNodeProperties(node)
	u.drawMorphSliders(document.Selection, "")
	if node.Mesh != scene.None {
		u.drawMeshProperties(&document.Model.Meshes[node.Mesh], node.Mesh)
	}
}

// drawNamedHeading draws a heading row with headingText in the label column and itemName in the value column.
func (u *UI) drawNamedHeading(headingText, itemName string) {
	u.DrawHeading(headingText)
	area := widget.GetItemRect()
	area.Min.X += widget.RoundToPixel(area.GetSize().X * widget.LabelWidthRatio)
	u.DrawText(area, widget.AlignLeft, widget.AccentColor, itemName)
}

func (u *UI) drawNodeProperties(node *scene.Node) {
	document := &u.Primary
	imgui.SetCursorPosY(0)
	u.drawNamedHeading(fmt.Sprint("Node ", document.Selection), node.Name)
	u.DrawProperty("Size", u.formatDimensions(u.stats.selectionBounds))
	// Elements 12 to 14 of a column-major matrix are its translation.
	u.DrawProperty("World position", humanize.FormatNumbers(",  ", document.Pose.WorldMatrices[document.Selection][12:15]...))
	if node.Matrix != nil {
		for i := range 3 {
			row := node.Matrix.Row(i)
			u.DrawProperty(widget.SelectIf(i == 0, "Matrix", ""), humanize.FormatNumbers(",  ", row[:]...))
		}
	} else {
		u.drawTransformProperties(&node.Transform)
	}
	if len(node.Children) > 0 {
		u.DrawProperty("Children", humanize.FormatCount(len(node.Children)))
	}
	if node.Instances != nil {
		u.DrawProperty("Instances", humanize.FormatCount(len(node.Instances)))
	}
	if node.Skin != scene.None {
		u.DrawProperty("Skin", humanize.FormatNounCount(len(document.Model.Skins[node.Skin].Joints), "joint"))
	}
	if node.Camera != scene.None {
		camera := document.Pose.Cameras[node.Camera]
		viewAngle := humanize.FormatNumber(mgl64.RadToDeg(float64(camera.ViewAngle)))
		u.DrawProperty("Camera", widget.SelectIf(camera.Orthographic, "orthographic", viewAngle+"° high"))
	}
	if node.Light != scene.None {
		light := document.Pose.Lights[node.Light]
		kindNames, unit := [...]string{"Directional light", "Point light", "Spot light"}, widget.SelectIf(light.Kind == scene.Directional, " lx", " cd")
		u.DrawProperty(kindNames[light.Kind], humanize.FormatNumbers("", light.Intensity)+unit)
		u.drawColorProperty("Light color", light.Color[:])
	}
	u.drawExtras(node.Extras)
}

// drawTransformProperties draws the components of transform that differ from the identity.
func (u *UI) drawTransformProperties(transform *scene.Transform) {
	if transform.Translation != (mgl64.Vec3{}) {
		u.DrawProperty("Translation", humanize.FormatNumbers(",  ", transform.Translation[:]...))
	}
	if halfAngleSine := transform.Rotation.V.Len(); halfAngleSine > 1e-9 {
		axis, angle := transform.Rotation.V.Mul(1/halfAngleSine), mgl64.RadToDeg(2*math.Atan2(halfAngleSine, transform.Rotation.W))
		u.DrawProperty("Rotation", fmt.Sprintf("%s° about %.2g, %.2g, %.2g",
			humanize.FormatNumber(angle), roundToHundredths(axis[0]), roundToHundredths(axis[1]), roundToHundredths(axis[2])))
	}
	if transform.Scale != (mgl64.Vec3{1, 1, 1}) {
		u.DrawProperty("Scale", humanize.FormatNumbers(",  ", transform.Scale[:]...))
	}
}

// roundToHundredths rounds x to two decimal places. Adding 0 converts -0 to 0.
func roundToHundredths(x float64) float64 { return math.Round(x*100)/100 + 0 }

func (u *UI) drawExtras(text string) {
	if text != "" {
		u.DrawProperty("Extras", strings.Join(strings.Fields(text[:min(len(text), backend.MaxTextByteCount)]), " "))
	}
}

func (u *UI) drawMorphSliders(node int, name string) {
	document := &u.Primary
	weights := document.Pose.Weights[node]
	if len(weights) == 0 {
		return
	}
	u.drawNamedHeading("Morph targets", name)
	names := document.Model.Meshes[document.Model.Nodes[node].Mesh].MorphTargetNames
	imgui.PushIDInt(int32(node))
	widget.DrawVirtualList(len(weights), u.ToPixels(widget.RowHeight+4), func(target int) {
		u.DrawLabel(humanize.FormatItemName(names[target], "Target", target))
		if weight, hasChanged := u.DrawSlider("weight", float64(weights[target]), 0, 1, "%.2f"); hasChanged {
			if u.IsPlaying {
				u.emitCommand(command.Pause) // playback would overwrite the weight
			}
			u.emitCommand(command.Morph, strconv.Itoa(node), strconv.Itoa(target), humanize.FormatNumber(weight))
		}
	})
	imgui.PopID()
}

func (u *UI) drawMeshProperties(mesh *scene.Mesh, index int) {
	u.drawNamedHeading(fmt.Sprint("Mesh ", index), mesh.Name)
	var elementCounts [3]int
	var materials []int
	var attributes []string
	vertexCount, splatCount := 0, 0
	for i, primitive := range mesh.Primitives {
		if geometry := primitive.GetGeometry(); geometry != nil {
			elementCounts[primitive.Topology] += geometry.GetIndexCount() / primitive.Topology.GetVerticesPerElement()
			vertexCount += geometry.GetSourceVertexCount()
			if i < maxListedCount {
				attributes = appendAttributeNames(attributes, geometry)
			}
			if geometry.Splats != nil {
				elementCounts[scene.Points] -= len(geometry.Positions)
				splatCount += len(geometry.Positions)
				continue // splats have no material
			}
		}
		if material := primitive.GetMaterial(u.Primary.Variant); len(materials) <= maxPropertyGroupCount && !slices.Contains(materials, material) {
			materials = append(materials, material)
		}
	}
	for topology, name := range [...]string{scene.Triangles: "Triangles", scene.Lines: "Lines", scene.Points: "Points"} {
		if elementCounts[topology] > 0 {
			u.DrawProperty(name, humanize.FormatCount(elementCounts[topology]))
		}
	}
	if splatCount > 0 {
		u.DrawProperty("Splats", humanize.FormatCount(splatCount))
	}
	u.DrawProperty("Vertices", humanize.FormatCount(vertexCount))
	u.DrawProperty("Primitives", humanize.FormatCount(len(mesh.Primitives)))
	u.DrawProperty("Attributes", strings.Join(attributes, ", "))
	u.drawExtras(mesh.Extras)
	for _, material := range materials[:min(len(materials), maxPropertyGroupCount)] {
		imgui.PushIDInt(int32(material))
		u.drawMaterialProperties(&u.Primary.Pose.Materials[material], material)
		imgui.PopID()
	}
	if len(materials) > maxPropertyGroupCount {
		u.DrawParagraph(widget.DisabledColor, "The mesh has more materials than these.")
	}
}

func appendAttributeNames(names []string, geometry *scene.Geometry) []string {
	addName := func(name string, isPresent bool) {
		if isPresent && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	addName("position", true)
	addName("normal", geometry.Normals != nil)
	addName(widget.SelectIf(geometry.SourceVertexCount > 0, "tangent (generated)", "tangent"), geometry.Tangents != nil)
	for set, uvs := range geometry.UVs {
		addName(fmt.Sprint("UV ", set), uvs != nil)
	}
	addName("color", geometry.Colors != nil || geometry.ByteColors != nil)
	addName("joints", geometry.Joints != nil)
	if cloud := geometry.Splats; cloud != nil {
		addName(fmt.Sprint("scale, rotation, opacity, harmonics of degree ", cloud.Degree), true)
	}
	return names
}
