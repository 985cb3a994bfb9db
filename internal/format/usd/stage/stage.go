// Package stage composes layers into a tree of prims, by the rules of OpenUSD's composition library (Pcp), and resolves
// their properties. Prims are composed on demand, so a Stage is not safe for concurrent use. The exceptions are the
// methods of Warnings and Attribute.
//
// A fatal error, such as a cycle or an exceeded limit, is recorded in the layer.Budget. After such an error, no further
// children are composed.
package stage

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"strings"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
)

const (
	// MaxPrimCount limits the number of prims in a stage, with its instances expanded.
	MaxPrimCount = source.MaxNodeCount
	// maxStepCount limits the total number of visits to the nodes of prim indices.
	maxStepCount = 200_000_000
)

// Stage is a composed scene.
type Stage struct {
	Warnings
	Root      *Prim
	RootLayer *asset.Layer
	Budget    *layer.Budget

	layerStacks  map[*asset.Layer]*layerStack
	siteIndices  map[siteKey]*node // cache of composeSite; a value is nil while its index is being composed
	siteDepth    int               // number of site indices that are being composed
	prototypes   map[uint64]*Prim  // the first instance for each hash that assignPrototype computes
	countsByHash map[uint64]int    // results of countPrims, by hash of opinions
	hashSeed     maphash.Seed
	stepCount    int
	hasFailed    bool // a fatal error has stopped composition
}

// New returns the stage of rootLayer.
func New(rootLayer *asset.Layer, budget *layer.Budget) (*Stage, error) {
	s := &Stage{
		RootLayer: rootLayer, Budget: budget, hashSeed: maphash.MakeSeed(), layerStacks: map[*asset.Layer]*layerStack{},
		siteIndices: map[siteKey]*node{}, prototypes: map[uint64]*Prim{}, countsByHash: map[uint64]int{},
	}
	s.Root = &Prim{stage: s, IsDefined: true, index: s.getLayerStack(rootLayer).rootNode}
	s.Root.opinions = s.Root.index.opinions
	s.countPrims(s.Root)
	return s, budget.GetError()
}

func (s *Stage) recordError(err error) {
	if err != nil {
		s.hasFailed = true
		_ = s.Budget.RecordError(err) // callers retrieve the error with Budget.GetError
	}
}

func (s *Stage) reserveBytes(byteCount int) {
	s.recordError(s.Budget.Reserve(int64(byteCount), "composition"))
}

// CountSteps adds stepCount to the stage's step counter, and records an error if the total exceeds maxStepCount. This
// limit bounds the computations that allocate no memory. CountSteps also checks periodically for cancellation.
func (s *Stage) CountSteps(stepCount int) {
	const stepsPerCheck = 1 << 16
	previous := s.stepCount
	if s.stepCount += stepCount; s.stepCount > maxStepCount {
		s.recordError(fmt.Errorf("composition exceeds the limit of %d steps", maxStepCount))
	} else if previous/stepsPerCheck != s.stepCount/stepsPerCheck {
		s.recordError(s.Budget.GetError())
	}
}

// ErrPrimCount is the error for a stage that has more than MaxPrimCount prims.
var ErrPrimCount = fmt.Errorf("the prim count exceeds the limit of %d, with references and instances expanded", MaxPrimCount)

// CheckPrimCount records ErrPrimCount if the subtree of prim has more than MaxPrimCount defined prims.
func (s *Stage) CheckPrimCount(prim *Prim) { s.countPrims(prim) }

// countPrims returns the number of defined prims in the subtree of prim. The cache key is a hash of the prim's specs
// that have children, so exponential growth through references is detected in linear time.
func (s *Stage) countPrims(prim *Prim) int {
	var key uint64
	if len(prim.opinions) > 1 {
		var hash maphash.Hash
		hash.SetSeed(s.hashSeed)
		for _, o := range prim.opinions {
			if o.spec.Children != nil {
				maphash.WriteComparable(&hash, o.spec)
			}
		}
		if key = hash.Sum64(); s.countsByHash[key] > 0 {
			return s.countsByHash[key]
		}
	}
	count := 1
	for _, child := range prim.ListChildren() {
		if child.IsDefined && !s.hasFailed {
			if count += s.countPrims(child); count > MaxPrimCount {
				s.recordError(ErrPrimCount)
			}
		}
	}
	if key != 0 {
		s.countsByHash[key] = count
	}
	return count
}

// FindPrim returns the active prim at path, or nil.
func (s *Stage) FindPrim(path layer.Path) *Prim {
	prim := s.Root
	for name := range strings.SplitSeq(strings.TrimPrefix(string(path), "/"), "/") {
		if prim = prim.FindChild(name); prim == nil {
			break
		}
	}
	return prim
}

// GetLayerNumber returns the finite numeric field of l called key, or fallback.
func GetLayerNumber(l *asset.Layer, key string, fallback float64) float64 {
	if tuple, err := l.Metadata[key].DecodeTuple(); err == nil && layer.IsFinite(tuple[0]) {
		return tuple[0]
	}
	return fallback
}

// GetLayerString returns the string or token field of l called key, or "".
func GetLayerString(l *asset.Layer, key string) string {
	value, _ := l.Metadata[key].DecodeString() // a field of another type is treated as absent
	return value
}

// GetTimeCodesPerSecond returns the first positive value among the timeCodesPerSecond and framesPerSecond fields of l,
// or 24.
func GetTimeCodesPerSecond(l *asset.Layer) float64 {
	const defaultRate = 24
	return cmp.Or(max(0, GetLayerNumber(l, "timeCodesPerSecond", 0)), max(0, GetLayerNumber(l, "framesPerSecond", 0)), defaultRate)
}
