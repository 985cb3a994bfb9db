package shade

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// maxConnectionCount limits the length of a chain of connections, so that traversal terminates on a cycle.
const maxConnectionCount = 64

// upstream is the source of a shader input. If shader is non-nil, the source is that shader's output outputName.
// Otherwise the source is value, which may be absent.
type upstream struct {
	shader     *stage.Prim
	shaderID   string
	outputName string
	value      stage.Attribute
}

// findUpstream follows the connections of a property through the interfaces of materials and node graphs.
func (l *Library) findUpstream(prim *stage.Prim, name string) (result upstream) {
	for range maxConnectionCount {
		if attribute := prim.GetAttribute(name); attribute.HasValue() {
			result.value = attribute
		}
		targets, _ := prim.ListTargets(name)
		if len(targets) == 0 {
			return result
		}
		primPath, property := targets[0].SplitProperty()
		source := l.stage.FindPrim(primPath)
		if source == nil {
			l.stage.Warn(scene.Violation, prim.GetPath(), "%.80s is connected to %v, which does not exist", name, primPath)
			return result
		}
		if outputName, isOutput := strings.CutPrefix(property, "outputs:"); isOutput && source.TypeName != "Material" && source.TypeName != "NodeGraph" {
			result.shader, result.outputName, result.shaderID = source, outputName, l.getShaderID(source)
			return result
		}
		prim, name = source, property
	}
	l.stage.Warn(scene.Violation, prim.GetPath(), "connections form a cycle or exceed the limit of %d", maxConnectionCount)
	return result
}

// getShaderID returns the shader's info:id attribute. It converts the MaterialX names of the preview nodes, such as
// ND_UsdUVTexture, to their USD names.
func (l *Library) getShaderID(shader *stage.Prim) string {
	id := shader.GetAttribute("info:id").GetString(l.timeline.RestTime)
	for _, previewID := range [...]string{surfaceID, textureID, transformID, primvarReaderID} {
		if strings.HasPrefix(strings.TrimPrefix(id, "ND_"), previewID) {
			return previewID
		}
	}
	return cmp.Or(id, "without info:id")
}

const (
	surfaceID       = "UsdPreviewSurface"
	textureID       = "UsdUVTexture"
	transformID     = "UsdTransform2d"
	primvarReaderID = "UsdPrimvarReader"
)

func (l *Library) getString(shader *stage.Prim, name string) string {
	return l.findUpstream(shader, name).value.GetString(l.timeline.RestTime)
}

// evaluateVector returns the value of attribute at time. A scalar is copied to all four components. Otherwise,
// components that the attribute lacks are taken from fallback.
func evaluateVector(attribute stage.Attribute, time float64, fallback mgl64.Vec4) mgl64.Vec4 {
	tuple, width := attribute.GetTuple(time)
	if width == 1 {
		return mgl64.Vec4{tuple[0], tuple[0], tuple[0], tuple[0]}
	}
	copy(fallback[:], tuple[:width])
	return fallback
}

func (l *Library) getVector(shader *stage.Prim, name string, fallback mgl64.Vec4) mgl64.Vec4 {
	attribute := l.findUpstream(shader, name).value
	if attribute.IsAnimated() {
		l.stage.WarnUnsupported(shader.GetPath(), "the animation of %s is ignored", name)
	}
	return evaluateVector(attribute, l.timeline.RestTime, fallback)
}

// textureNode is a UsdUVTexture.
type textureNode struct {
	path           layer.Path
	layer          *asset.Layer
	assetPath      string
	isSRGB         layer.OptionalBool // unset for "auto"
	scale, bias    mgl64.Vec4
	hasScaleOrBias bool          // scale or bias differs from its default
	fallback       mgl64.Vec4    // replaces an unreadable image; fallback[0] is NaN if it is not authored
	uvName         string        // name of the UV primvar; empty for the mesh's default
	texture        scene.Texture // the sampler and the UV transform
}

func (l *Library) getTextureNode(shader *stage.Prim) *textureNode {
	if l.textureNodes[shader] != nil {
		return l.textureNodes[shader]
	}
	file, unitScale := l.findUpstream(shader, "inputs:file").value, mgl64.Vec4{1, 1, 1, 1}
	n := &textureNode{
		path: shader.GetPath(), layer: file.GetLayer(), assetPath: file.GetString(l.timeline.RestTime), isSRGB: file.Metadata.IsSRGB,
		scale: l.getVector(shader, "inputs:scale", unitScale), bias: l.getVector(shader, "inputs:bias", mgl64.Vec4{}),
		fallback: l.getVector(shader, "inputs:fallback", mgl64.Vec4{math.NaN()}), texture: scene.NewTexture(scene.None),
	}
	n.hasScaleOrBias = n.scale != unitScale || n.bias != mgl64.Vec4{}
	if colorSpace := l.getString(shader, "inputs:sourceColorSpace"); colorSpace == "raw" || colorSpace == "sRGB" {
		n.isSRGB = layer.NewOptionalBool(colorSpace == "sRGB")
	}
	for name, wrap := range map[string]*scene.Wrap{"inputs:wrapS": &n.texture.Sampler.WrapS, "inputs:wrapT": &n.texture.Sampler.WrapT} {
		switch l.getString(shader, name) {
		case "clamp":
			*wrap = scene.ClampToEdge
		case "black":
			*wrap = scene.ClampToBorder
		case "mirror":
			*wrap = scene.MirroredRepeat
		}
	}
	if file.IsAnimated() {
		l.stage.WarnUnsupported(n.path, "the animation of inputs:file is ignored")
	}
	l.readCoordinates(n, l.findUpstream(shader, "inputs:st"))
	l.textureNodes[shader] = n
	return n
}

// readCoordinates follows a chain of UsdTransform2d nodes from source to the primvar reader, and sets n.uvName and the
// UV transform of n.texture. Each node applies a scale, then a rotation, then a translation.
func (l *Library) readCoordinates(n *textureNode, source upstream) {
	scale, rotation, translation := mgl64.Vec2{1, 1}, 0.0, mgl64.Vec2{}
	for i := 0; source.shaderID == transformID && i < maxConnectionCount; i++ {
		innerScale := l.getVector(source.shader, "inputs:scale", mgl64.Vec4{1, 1})
		innerRotation := mgl64.DegToRad(l.getVector(source.shader, "inputs:rotation", mgl64.Vec4{})[0])
		innerTranslation := l.getVector(source.shader, "inputs:translation", mgl64.Vec4{})
		if innerRotation != 0 && scale[0] != scale[1] {
			l.stage.WarnUnsupported(n.path, "the shear of chained UV transforms is not applied")
		}
		translation = translation.Add(mgl64.Rotate2D(rotation).Mul2x1(mgl64.Vec2{scale[0] * innerTranslation[0], scale[1] * innerTranslation[1]}))
		scale, rotation = mgl64.Vec2{scale[0] * innerScale[0], scale[1] * innerScale[1]}, rotation+innerRotation
		source = l.findUpstream(source.shader, "inputs:in")
	}
	if source.shaderID == primvarReaderID {
		n.uvName = l.getString(source.shader, "inputs:varname")
	} else if source.shader != nil {
		l.warnUnsupportedShader(source)
	}
	// The V axis points up in USD and down in scene.Texture, so the transform T is converted to F·T·F, where F maps v
	// to 1 - v.
	sin, cos := math.Sincos(rotation)
	n.texture.Scale, n.texture.Rotation = [2]float32{timeline.ToFiniteFloat32(scale[0]), timeline.ToFiniteFloat32(scale[1])}, timeline.ToFiniteFloat32(rotation)
	n.texture.Offset = [2]float32{timeline.ToFiniteFloat32(translation[0] - sin*scale[1]), timeline.ToFiniteFloat32(1 - cos*scale[1] - translation[1])}
}

func (l *Library) warnUnsupportedShader(source upstream) {
	l.stage.WarnUnsupported(source.shader.GetPath(), "shader %.80s is not supported", source.shaderID)
}

// These constants are the inputs of UsdPreviewSurface, as indices into Surface.inputs.
const (
	diffuseInput = iota
	emissiveInput
	specularInput
	metallicInput
	roughnessInput
	clearcoatInput
	clearcoatRoughnessInput
	opacityInput
	occlusionInput
	normalInput
	iorInput
	inputCount
)

// inputDefinitions contains the input names and default values of the UsdPreviewSurface specification, version 2.5.
var inputDefinitions = [inputCount]struct {
	name         string
	defaultValue float64
}{
	{"inputs:diffuseColor", 0.18}, {"inputs:emissiveColor", 0}, {"inputs:specularColor", 0}, {"inputs:metallic", 0}, {"inputs:roughness", 0.5},
	{"inputs:clearcoat", 0}, {"inputs:clearcoatRoughness", 0.01}, {"inputs:opacity", 1}, {"inputs:occlusion", 1}, {"inputs:normal", 0}, {"inputs:ior", 1.5},
}

// input is a shader input. It uses texture if texture is non-nil and its image can be opened, and otherwise a constant.
type input struct {
	texture *textureNode
	channel int // index of the texture's RGBA channel, or allChannels
	uvSet   int
	value   stage.Attribute
}

const allChannels = -1

// Surface is a UsdPreviewSurface with its upstream nodes.
type Surface struct {
	// UVNames contains the primvar name of each UV set. An empty name selects the mesh's default UV primvar.
	UVNames                []string
	ColorName, OpacityName string // the primvars that supply diffuseColor and opacity, if any
	IsTiled                bool   // at least one texture has UDIM tiles

	name                 string
	inputs               [inputCount]input
	opacityThreshold     float64
	usesSpecularWorkflow bool
}

// readSurface returns the UsdPreviewSurface of material. If material has no such shader, it adds a warning and returns
// nil.
func (l *Library) readSurface(material *stage.Prim) *Surface {
	var unsupported upstream
	for _, name := range append([]string{"outputs:surface"}, material.ListPropertyNames("outputs:")...) {
		if !strings.HasSuffix(name, ":surface") {
			continue
		}
		if source := l.findUpstream(material, name); source.shaderID == surfaceID {
			return l.readPreviewSurface(source.shader, material.Name)
		} else if unsupported.shader == nil {
			unsupported = source
		}
	}
	if unsupported.shader != nil {
		l.warnUnsupportedShader(unsupported)
	} else {
		l.stage.WarnUnsupported(material.GetPath(), "the material has no UsdPreviewSurface")
	}
	return nil
}

func (l *Library) readPreviewSurface(shader *stage.Prim, name string) *Surface {
	s := &Surface{
		name: strings.Clone(builder.ToValidUTF8(name)), opacityThreshold: l.getVector(shader, "inputs:opacityThreshold", mgl64.Vec4{})[0],
		usesSpecularWorkflow: l.getVector(shader, "inputs:useSpecularWorkflow", mgl64.Vec4{})[0] != 0,
	}
	for i, definition := range inputDefinitions {
		source, in := l.findUpstream(shader, definition.name), &s.inputs[i]
		switch in.value = source.value; {
		case source.shader == nil:
		case source.shaderID == textureID:
			in.texture, in.channel = l.getTextureNode(source.shader), slices.Index([]string{"r", "g", "b", "a"}, source.outputName)
			if !slices.Contains(s.UVNames, in.texture.uvName) {
				s.UVNames = append(s.UVNames, in.texture.uvName)
			}
			in.uvSet, s.IsTiled = slices.Index(s.UVNames, in.texture.uvName), s.IsTiled || strings.Contains(in.texture.assetPath, asset.TilePlaceholder)
		case source.shaderID == primvarReaderID:
			if fallback := l.findUpstream(source.shader, "inputs:fallback").value; fallback.HasValue() {
				in.value = fallback
			}
			if primvarName := l.getString(source.shader, "inputs:varname"); i == diffuseInput {
				s.ColorName = primvarName
			} else if i == opacityInput {
				s.OpacityName = primvarName
			} else {
				l.stage.WarnUnsupported(shader.GetPath(), "%s is not read from a primvar", definition.name)
			}
		default:
			l.warnUnsupportedShader(source)
		}
	}
	if l.findUpstream(shader, "inputs:displacement").shader != nil {
		l.stage.WarnUnsupported(shader.GetPath(), "displacement is not applied")
	}
	return s
}
