package stage

import (
	"fmt"
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

// maxStackLayerCount limits the number of layers in a layer stack, counting nested sublayers and each repetition of a
// layer.
const maxStackLayerCount = 4096

// layerStack is a layer with its sublayers.
type layerStack struct {
	rootLayer *asset.Layer
	rootNode  *node // prim index of the pseudo-root, with one opinion per layer
}

// stackLayer is a member of a layerStack.
type stackLayer struct {
	*asset.Layer
	offset layer.TimeOffset // maps the layer's time codes to the time codes of the stack's root layer
}

func (s *Stage) getLayerStack(rootLayer *asset.Layer) *layerStack {
	stack := s.layerStacks[rootLayer]
	if stack == nil {
		stack = &layerStack{rootLayer: rootLayer}
		stack.rootNode = &node{stack: stack, arc: &arc{offset: layer.NewIdentityOffset()}}
		s.layerStacks[rootLayer] = stack
		s.addLayer(stack.rootNode, &stackLayer{rootLayer, layer.NewIdentityOffset()}, nil)
	}
	return stack
}

func (s *Stage) addLayer(rootNode *node, member *stackLayer, ancestors []*asset.Layer) {
	switch s.reserveBytes(nodeBytes); {
	case slices.Contains(ancestors, member.Layer):
		s.recordError(fmt.Errorf("%q is a sublayer of itself", member.Name))
	case len(rootNode.opinions) == maxStackLayerCount:
		s.recordError(fmt.Errorf("the sublayer count of %q exceeds the limit of %d", ancestors[0].Name, maxStackLayerCount))
	}
	if s.hasFailed {
		return
	}
	if member.HasRelocates {
		s.WarnUnsupported("", "%q: relocates are not applied", member.Name)
	}
	rootNode.opinions = append(rootNode.opinions, opinion{&member.Root, member, rootNode})
	var requests []layerRequest
	for _, sublayer := range member.Sublayers {
		requests = append(requests, layerRequest{member.Layer, sublayer.AssetPath})
	}
	s.loadLayers(requests)
	for _, sublayer := range member.Sublayers {
		if opened := s.openLayer("", "sublayer", layerRequest{member.Layer, sublayer.AssetPath}); opened != nil {
			offset := member.offset.Compose(s.convertOffset(sublayer.Offset, opened, member.Layer))
			s.addLayer(rootNode, &stackLayer{opened, offset}, append(ancestors, member.Layer))
		}
	}
}

// convertOffset returns the mapping from the time codes of inner to the time codes of outer. authored is the layer
// offset that outer specifies for inner.
func (s *Stage) convertOffset(authored layer.TimeOffset, inner, outer *asset.Layer) layer.TimeOffset {
	if !layer.IsFinite(authored.Offset) || !layer.IsFinite(authored.Scale) || authored.Scale <= 0 {
		s.Warn(scene.Repair, "", "%q: a layer offset of %g with scale %g is invalid, and is ignored", outer.Name, authored.Offset, authored.Scale)
		authored = layer.NewIdentityOffset()
	}
	if inner != outer {
		authored.Scale *= GetTimeCodesPerSecond(outer) / GetTimeCodesPerSecond(inner)
	}
	return authored
}

type layerRequest struct {
	anchor    *asset.Layer
	assetPath string
}

// openLayer returns the requested layer. If the layer cannot be read, it adds a warning for the prim at path and
// returns nil.
func (s *Stage) openLayer(path layer.Path, arcName string, request layerRequest) *asset.Layer {
	if s.hasFailed {
		return nil
	}
	opened, err := request.anchor.OpenLayer(request.assetPath)
	if err != nil {
		s.recordError(s.Budget.GetError())
		s.WarnOpenError(path, arcName, err)
		return nil
	}
	return opened
}

// loadLayers parses layers in parallel. It discards the results, because asset.Resolver caches them for openLayer.
func (s *Stage) loadLayers(requests []layerRequest) {
	if len(requests) > 1 {
		s.recordError(parallel.TryEach(s.Budget.GetContext(), len(requests), func(i int) error {
			_, _ = requests[i].anchor.OpenLayer(requests[i].assetPath)
			return s.Budget.GetError()
		}))
	}
}
