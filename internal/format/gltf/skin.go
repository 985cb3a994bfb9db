package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

func (r *reader) convertSkins() error {
	r.model.Skins = make([]scene.Skin, len(r.doc.Skins))
	for i := range r.doc.Skins {
		if err := r.convertSkin(&r.doc.Skins[i], &r.model.Skins[i], newElementPath("skins", i)); err != nil {
			return err
		}
	}
	r.minJointCounts = make([]int, len(r.doc.Meshes))
	for i := range r.model.Nodes {
		if node := &r.model.Nodes[i]; node.Skin != scene.None {
			jointCount := len(r.model.Skins[node.Skin].Joints)
			r.minJointCounts[node.Mesh] = min(jointCount, cmp.Or(r.minJointCounts[node.Mesh], jointCount))
		}
	}
	return nil
}

func (r *reader) convertSkin(declared *document.Skin, skin *scene.Skin, location jsonPath) (err error) {
	if len(declared.Joints) == 0 {
		return location.formatError("skin has no joints")
	}
	if err := r.src.Reserve(matrixBytes*int64(len(declared.Joints)), "skins"); err != nil {
		return err
	}
	skin.Name, skin.Joints = r.resolveName(declared.Name, location), make([]int, len(declared.Joints))
	for i, joint := range declared.Joints {
		if skin.Joints[i], err = resolveRequiredIndex(joint, len(r.doc.Nodes), "node", location.withElement("joints", i)); err != nil {
			return err
		}
	}
	skin.InverseBindMatrices = slices.Repeat([]mgl64.Mat4{mgl64.Ident4()}, len(skin.Joints))
	if !declared.InverseBindMatrices.IsSet {
		return nil
	}
	location = location.withProperty("inverseBindMatrices")
	a, err := r.resolveAccessor(declared.InverseBindMatrices, location)
	if err != nil {
		return err
	}
	if a.componentCount != 16 || a.count < len(skin.Joints) {
		return location.formatError("accessor %d does not contain one MAT4 for each of the %d joints", a.index, len(skin.Joints))
	}
	numbers, err := r.readFloatsEagerly(a, &r.model.ByteCounts.Animation, location)
	if err != nil {
		return err
	}
	for i := range skin.InverseBindMatrices {
		for j := range 16 {
			skin.InverseBindMatrices[i][j] = float64(numbers[16*i+j])
		}
		r.makeAffine(&skin.InverseBindMatrices[i], location)
	}
	return nil
}

// readFloatsEagerly reserves memory for a and decodes it immediately. Vertex data, in contrast, is decoded after Read
// returns.
func (r *reader) readFloatsEagerly(a *accessor, storedByteTotal *int64, location jsonPath) ([]float32, error) {
	r.registerAccessorUse(a, storedByteTotal, 4*int(a.componentCount))
	if err := r.reservePendingBytes(location.String()); err != nil {
		return nil, err
	}
	numbers, err := readFloats(r.reporter, a)
	if err != nil {
		return nil, location.formatError("%w", err)
	}
	return numbers, nil
}

// influenceSets contains a geometry's JOINTS_n and WEIGHTS_n attributes.
type influenceSets struct {
	joints  [][][4]uint16
	weights [][]mgl32.Vec4
}

// influenceAccessors are the accessors of JOINTS_n and WEIGHTS_n for one set index n.
type influenceAccessors struct{ joints, weights *accessor }

type influence struct {
	joint  uint16
	weight float32
}

// maxInfluenceSetCount is the number of JOINTS_n and WEIGHTS_n pairs that scene.Geometry supports. Each pair has four
// influences per vertex.
const maxInfluenceSetCount = 2

func (p *primitivePlan) readInfluences(g *scene.Geometry, attributes []attribute) error {
	if p.jointCount == 0 {
		return nil
	}
	var pairs []influenceAccessors
	cacheKey := fmt.Sprint("influences ", p.jointCount, len(g.Positions))
	for _, a := range attributes {
		if a.semantic < semanticJoints {
			continue
		}
		pair := influenceAccessors{findAccessor(attributes, semanticJoints, a.setIndex), findAccessor(attributes, semanticWeights, a.setIndex)}
		if pair.joints == nil || pair.weights == nil {
			p.reportRepair(p.getPath(), "%v has no matching JOINTS or WEIGHTS attribute, and is ignored", a)
		} else if a.semantic == semanticJoints {
			pairs, cacheKey = append(pairs, pair), fmt.Sprint(cacheKey, " ", pair.joints.index, pair.weights.index)
		}
	}
	if pairs == nil {
		return nil
	}
	sets, err := decodeCached(pairs[0].joints, cacheKey, func() (influenceSets, error) { return p.decodeInfluences(pairs, len(g.Positions)) })
	g.Joints, g.Weights = sets.joints, sets.weights
	return err
}

func (p *primitivePlan) decodeInfluences(pairs []influenceAccessors, vertexCount int) (sets influenceSets, err error) {
	for _, pair := range pairs {
		// registerAccessorUse counts the memory of an accessor once. Each use of a shared accessor decodes a separate
		// copy, because normalizeInfluences modifies the values. That copy must be reserved here.
		if pair.joints.referenceCount > 1 || pair.weights.referenceCount > 1 {
			// A vertex has 8 bytes of joint indices and 16 bytes of weights.
			if err := p.src.Reserve(8*int64(pair.joints.count)+16*int64(pair.weights.count), "joints and weights"); err != nil {
				return influenceSets{}, err
			}
		}
		jointIndices, err := readElements[[4]uint16, uint16](p.reporter, pair.joints)
		if err != nil {
			return influenceSets{}, err
		}
		weights, err := readElements[mgl32.Vec4, float32](p.reporter, pair.weights)
		if err != nil {
			return influenceSets{}, err
		}
		sets.joints, sets.weights = append(sets.joints, jointIndices[:vertexCount]), append(sets.weights, weights[:vertexCount])
	}
	p.normalizeInfluences(sets)
	setCount := min(len(pairs), maxInfluenceSetCount)
	return influenceSets{slices.Clone(sets.joints[:setCount]), slices.Clone(sets.weights[:setCount])}, nil
}

// normalizeInfluences discards invalid influences, retains the eight largest weights of each vertex, and scales those
// weights to a sum of 1.
func (p *primitivePlan) normalizeInfluences(sets influenceSets) {
	var invalidCount, overLimitCount, zeroWeightCount, unnormalizedCount int
	influences := make([]influence, 4*len(sets.joints))
	retained := influences[:min(len(influences), 4*maxInfluenceSetCount)]
	for vertex := range sets.joints[0] {
		var weightSum, retainedSum float64
		for i := range influences {
			entry := influence{sets.joints[i/4][vertex][i%4], sets.weights[i/4][vertex][i%4]}
			if entry.weight == 0 {
				entry = influence{}
			} else if !isFinite(entry.weight) || entry.weight < 0 || int(entry.joint) >= p.jointCount {
				entry = influence{}
				invalidCount++
			}
			influences[i] = entry
			weightSum += float64(entry.weight)
		}
		if retainedSum = weightSum; len(influences) > len(retained) {
			slices.SortStableFunc(influences, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
			if influences[len(retained)].weight > 0 {
				overLimitCount++
			}
			retainedSum = 0
			for _, entry := range retained {
				retainedSum += float64(entry.weight)
			}
		}
		if weightSum == 0 {
			retained[0].weight, retainedSum = 1, 1
			zeroWeightCount++
		} else if weightSum < 0.99 || weightSum > 1.01 {
			unnormalizedCount++
		}
		for i, entry := range retained {
			sets.joints[i/4][vertex][i%4], sets.weights[i/4][vertex][i%4] = entry.joint, float32(float64(entry.weight)/retainedSum)
		}
	}
	reportCount := func(count int, message string) {
		if count > 0 {
			p.reportRepair(p.getPath(), "%d %s", count, message)
		}
	}
	reportCount(invalidCount, "influences have a negative or non-finite weight or an out-of-range joint index, and are ignored")
	reportCount(overLimitCount, "vertices have more than eight influences; the largest eight are used")
	reportCount(zeroWeightCount, "vertices have weights that are all zero, and are bound to joint 0")
	reportCount(unnormalizedCount, "vertices have weights that do not sum to 1, and are normalised")
}
