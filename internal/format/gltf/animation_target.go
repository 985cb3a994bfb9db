package gltf

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

// errNoEffect marks a valid animation target that does not affect rendering, such as a value in extras.
var errNoEffect = errors.New("animation target does not affect rendering")

// resolveTarget returns the property that channel animates, and the component count of that property.
func (r *reader) resolveTarget(channel *document.Channel, location jsonPath) (target scene.Target, componentCount int, err error) {
	declared := &channel.Target
	if declared.Path == "pointer" {
		r.recordExtensionUse("KHR_animation_pointer", location)
		return r.resolvePointer(declared.Extensions.Pointer.Pointer)
	}
	if !declared.Node.IsSet {
		return target, 0, errNoEffect // the target is defined by another extension
	}
	if !declared.Node.IsInRange(len(r.model.Nodes)) {
		return target, 0, errors.New(describeInvalidIndex(declared.Node, len(r.model.Nodes), "node"))
	}
	return r.resolveNodeTarget(int(declared.Node.Value), declared.Path)
}

func (r *reader) resolveNodeTarget(nodeIndex int, path string) (target scene.Target, componentCount int, err error) {
	target.Index = nodeIndex
	morphTargetCount := len(r.model.Nodes[nodeIndex].Weights)
	switch path {
	case "translation":
		target.Field, componentCount = scene.NodeTranslation, 3
	case "rotation":
		target.Field, componentCount = scene.NodeRotation, 4
	case "scale":
		target.Field, componentCount = scene.NodeScale, 3
	case "weights":
		target.Field, componentCount = scene.NodeWeights, morphTargetCount
	case "extensions/KHR_node_visibility/visible":
		target.Field, componentCount = scene.NodeVisible, 1
	default:
		if morphIndex, rest, found := parseElementPrefix(path, "weights/", morphTargetCount); found && rest == "" {
			target.Field, target.MorphIndex, componentCount = scene.NodeWeight, morphIndex, 1
		}
	}
	if componentCount == 0 {
		return target, 0, fmt.Errorf("node %d has no animatable property %.80q", nodeIndex, path)
	}
	return target, componentCount, nil
}

// parseElementPrefix parses pointer as arrayPrefix + "index/rest", with index in [0, count).
func parseElementPrefix(pointer, arrayPrefix string, count int) (index int, rest string, found bool) {
	if rest, found = strings.CutPrefix(pointer, arrayPrefix); !found {
		return 0, "", false
	}
	indexText, rest, _ := strings.Cut(rest, "/")
	index, err := strconv.Atoi(indexText)
	return index, rest, err == nil && 0 <= index && index < count
}

func (r *reader) resolvePointer(pointer string) (target scene.Target, componentCount int, err error) {
	m := r.model
	if strings.Contains(pointer, "/extras/") {
		return target, 0, errNoEffect
	}
	if nodeIndex, path, found := parseElementPrefix(pointer, "/nodes/", len(m.Nodes)); found {
		return r.resolveNodeTarget(nodeIndex, path)
	}
	isKnown := false
	if index, path, found := parseElementPrefix(pointer, "/materials/", len(r.doc.Materials)); found {
		if !isPropertyApplicable(&m.Materials[index], path) {
			return target, 0, errNoEffect
		}
		target, isKnown = resolveMaterialTarget(index, path)
	} else if index, path, found := parseElementPrefix(pointer, "/"+lightsPath+"/", len(m.Lights)); found {
		target, isKnown = findPropertyTarget(lightProperties, index, path)
	} else if index, path, found := parseElementPrefix(pointer, "/cameras/", len(m.Cameras)); found {
		if target, isKnown = findPropertyTarget(cameraProperties, index, path); isKnown && !strings.HasPrefix(path, getProjectionPrefix(&m.Cameras[index])) {
			return target, 0, errNoEffect
		}
	}
	if !isKnown {
		return target, 0, fmt.Errorf("pointer %.200q does not reference an animatable property", pointer)
	}
	return target, len(target.ResolveValues(m.Materials, m.Lights, m.Cameras)), nil
}

func resolveMaterialTarget(materialIndex int, path string) (scene.Target, bool) {
	for _, s := range textureSlots {
		if rest, found := strings.CutPrefix(path, s.path); found {
			if target, isKnown := findPropertyTarget(textureProperties, materialIndex, rest); isKnown {
				target.Slot = s.slot
				return target, true
			}
		}
	}
	return findPropertyTarget(materialProperties, materialIndex, path)
}

func findPropertyTarget(properties []propertyBinding, index int, path string) (scene.Target, bool) {
	for _, p := range properties {
		if p.path == path {
			return scene.Target{Field: p.field, Index: index}, true
		}
	}
	return scene.Target{}, false
}
