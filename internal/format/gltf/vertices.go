package gltf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

type boundedPositions struct {
	positions []mgl32.Vec3
	bounds    scene.Box
}

func (p *primitivePlan) readPositions(a *accessor) (boundedPositions, error) {
	return decodeCached(a, "positions", func() (boundedPositions, error) {
		positions, err := readElements[mgl32.Vec3, float32](p.reporter, a)
		if err != nil {
			return boundedPositions{}, err
		}
		bounds, isValid := computeBoundsParallel(positions)
		if !isValid {
			if err := p.replaceNonFinitePositions(a, positions); err != nil {
				return boundedPositions{}, err
			}
			bounds = scene.ComputeBounds(positions)
		}
		return boundedPositions{positions, bounds}, nil
	})
}

// computeBoundsParallel is a parallel scene.ComputeBounds. isValid is false if any position is not finite.
func computeBoundsParallel(positions []mgl32.Vec3) (bounds scene.Box, isValid bool) {
	const grainSize = validationGrainSize / 4
	if len(positions) <= grainSize {
		return scene.ComputeBounds(positions), isFiniteSlice(castSlice[float32](positions))
	}
	boxes, isRangeValid := make([]scene.Box, (len(positions)+grainSize-1)/grainSize), make([]bool, (len(positions)+grainSize-1)/grainSize)
	parallel.ForEachRange(len(positions), grainSize, func(start, end int) {
		boxes[start/grainSize], isRangeValid[start/grainSize] = computeBoundsParallel(positions[start:end])
	})
	bounds = scene.NewEmptyBox()
	for _, box := range boxes {
		bounds = bounds.Union(box)
	}
	return bounds, !slices.Contains(isRangeValid, false)
}

// replaceNonFinitePositions replaces each non-finite position with the preceding position, so that the bounds do not
// grow. Non-finite positions at the start of the slice are replaced with the first finite position.
func (p *primitivePlan) replaceNonFinitePositions(a *accessor, positions []mgl32.Vec3) error {
	previous := slices.IndexFunc(positions, func(v mgl32.Vec3) bool { return isFiniteSlice(v[:]) })
	if previous < 0 {
		return errors.New("every position is NaN or infinite")
	}
	replacedCount := 0
	for i := range positions {
		if !isFiniteSlice(positions[i][:]) {
			positions[i] = positions[previous]
			replacedCount++
		}
		previous = i
	}
	p.reportRepair(a.getPath(), "%d NaN or infinite positions are replaced with an adjacent vertex position", replacedCount)
	return nil
}

// containsWithTolerance reports whether declared contains actual up to rounding error. It is true if either box is empty.
func containsWithTolerance(declared, actual scene.Box) bool {
	if declared.IsEmpty() || actual.IsEmpty() {
		return true
	}
	// The tolerance has a term for the box size, a term for float32 rounding far from the origin, and an absolute
	// minimum.
	tolerance := 1e-3*declared.GetRadius() + 1e-6*declared.GetCenter().Len() + 1e-6
	for axis := range 3 {
		if actual.Min[axis] < declared.Min[axis]-tolerance || actual.Max[axis] > declared.Max[axis]+tolerance {
			return false
		}
	}
	return true
}

// readIndices decodes the indices into g and checks that they are in range. It converts a strip, loop or fan to a list.
// It removes an incomplete line or triangle from the end of a list.
func (p *primitivePlan) readIndices(g *scene.Geometry) (err error) {
	if p.indices != nil {
		g.Indices, err = decodeCached(p.indices, "indices", func() ([]uint32, error) { return readElements[uint32, uint32](p.reporter, p.indices) })
		if err != nil {
			return err
		}
	}
	mode := p.mode
	if p.indices != nil && p.allowsRestart {
		g.Indices, mode = mode.convertRestartsToList(g.Indices, p.getRestartIndex()), mode.toListMode()
	}
	if maxIndex := findMaxIndex(g.Indices); len(g.Indices) > 0 && int(maxIndex) >= len(g.Positions) {
		if p.indices != nil && maxIndex == p.getRestartIndex() {
			return fmt.Errorf("index %d is out of range (vertex count %d): primitive restart requires a strip, loop or fan, and %s", maxIndex, len(g.Positions), restartExtension)
		}
		return fmt.Errorf("index %d is out of range (vertex count %d)", maxIndex, len(g.Positions))
	}
	indexCount := mode.countElements(g.GetIndexCount()) * mode.toTopology().GetVerticesPerElement()
	switch {
	case indexCount == 0:
		return errors.New("primitive has no complete point, line or triangle")
	case mode.isConnected():
		g.Indices = mode.convertToList(g)
	case indexCount < g.GetIndexCount():
		p.reportRepair(p.getPath(), "%d trailing vertices form no complete line or triangle, and are ignored", g.GetIndexCount()-indexCount)
		if g.Indices == nil {
			g.Indices = make([]uint32, indexCount)
			for i := range g.Indices {
				g.Indices[i] = uint32(i)
			}
		}
		g.Indices = g.Indices[:indexCount]
	}
	return nil
}

func findMaxIndex(indices []uint32) (maxIndex uint32) {
	if len(indices) <= validationGrainSize {
		for _, index := range indices {
			maxIndex = max(maxIndex, index)
		}
		return maxIndex
	}
	rangeMaxima := make([]uint32, (len(indices)+validationGrainSize-1)/validationGrainSize)
	parallel.ForEachRange(len(indices), validationGrainSize, func(start, end int) { rangeMaxima[start/validationGrainSize] = findMaxIndex(indices[start:end]) })
	return slices.Max(rangeMaxima)
}
