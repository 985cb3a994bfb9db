package render

import (
	"math/bits"
	"time"

	"orbitviewer/internal/render/pass"
)

const (
	// The frame time budgets of level 0 of qualityLevels, and of the other levels. If level 0 is slower than 60 Hz,
	// level 1 disables anti-aliasing. If level 1 is slower than 30 Hz, the later levels reduce the geometric detail and
	// then the resolution.
	fullQualityBudget    = time.Second / 60
	reducedQualityBudget = time.Second / 30

	// The first frame at a level may include shader compilation, so it lowers the quality only if it takes at least
	// stallFrameTime.
	stallFrameTime = 8 * reducedQualityBudget
	// defaultCostRatio is assumed for a level whose entry in qualityController.costRatios has not been measured.
	defaultCostRatio = 1.5
	// The quality is raised after at least minFramesBeforeRaise frames at one level, if the predicted frame time of the
	// next higher quality is below maxBudgetFraction of that level's budget.
	minFramesBeforeRaise, maxBudgetFraction = 6, 0.8
)

// qualityLevels lists the quality settings for interactive frames, from highest to lowest. A level is an index into it.
var qualityLevels = [...]frameQuality{
	fullInteractiveQuality,
	newReducedQuality(0, 1),
	newReducedQuality(0.5, 1),
	newReducedQuality(1, 1),
	newReducedQuality(1.5, 1),
	newReducedQuality(2, 1),
	newReducedQuality(2, 0.7),
	newReducedQuality(2, 0.5),
	newReducedQuality(3, 0.5),
}

// previewQualityIndex is the level of the first frame of a new model, if the previous model needed reduced quality and
// the camera has changed.
const previewQualityIndex = 7

var previewQuality = qualityLevels[previewQualityIndex]

func newReducedQuality(maxErrorPixels, resolutionScale float64) frameQuality {
	return frameQuality{pass.Quality{MaxErrorPixels: maxErrorPixels, ResolutionScale: resolutionScale}, true}
}

// qualityController selects the highest of qualityLevels whose measured frame time is within budget.
type qualityController struct {
	qualityIndex      int
	frameCount        int // number of frames rendered at qualityIndex
	previousFrameTime time.Duration
	higherQualityTime time.Duration               // frame time at qualityIndex-1; nonzero only until the first measurement after lowering the quality
	costRatios        [len(qualityLevels)]float64 // by level: frame time at level-1 divided by frame time at level; 0 if unknown
	hasStalled        [len(qualityLevels)]bool    // by level: the last measurement was a single frame of at least stallFrameTime
}

func getFrameBudget(qualityIndex int) time.Duration {
	if qualityIndex == 0 {
		return fullQualityBudget
	}
	return reducedQualityBudget
}

// recordFrameTime records a frame at the current level, and may change the level. It uses the minimum of the last two
// frame times, to ignore single spikes from drivers that compile shaders during a draw.
func (c *qualityController) recordFrameTime(frameTime time.Duration) {
	cost := min(frameTime, c.previousFrameTime)
	c.previousFrameTime, c.frameCount = frameTime, c.frameCount+1
	if c.frameCount < 2 && frameTime < stallFrameTime {
		return
	}
	if c.frameCount < 2 {
		cost = frameTime
	}
	// A stall is a first frame at a level that takes at least stallFrameTime. It lowers the quality. Its time
	// contributes to costRatios only if the previous measurement at this level was also a stall.
	isReliable := c.frameCount >= 2 || c.hasStalled[c.qualityIndex]
	c.hasStalled[c.qualityIndex] = c.frameCount < 2
	if c.higherQualityTime > 0 {
		c.costRatios[c.qualityIndex], c.higherQualityTime = max(float64(c.higherQualityTime)/float64(cost+1), 1), 0
	}
	costRatio := c.costRatios[c.qualityIndex]
	if costRatio == 0 {
		costRatio = defaultCostRatio
	}
	switch {
	case cost > getFrameBudget(c.qualityIndex) && c.qualityIndex < len(qualityLevels)-1:
		if isReliable {
			c.higherQualityTime = cost
		}
		c.setQualityIndex(c.qualityIndex + 1)
	case c.qualityIndex > 0 && c.frameCount >= minFramesBeforeRaise && float64(cost)*costRatio < maxBudgetFraction*float64(getFrameBudget(c.qualityIndex-1)):
		c.setQualityIndex(c.qualityIndex - 1)
	}
}

// selectInitialLevel selects a level from fullQualityTime, an estimate of the time of a full-quality frame, so that the
// first camera drag does not start with several slow frames.
func (c *qualityController) selectInitialLevel(fullQualityTime time.Duration) {
	switch {
	case fullQualityTime <= fullQualityBudget:
		c.setQualityIndex(0)
	case c.qualityIndex == 0:
		c.higherQualityTime = 0
		c.setQualityIndex(min(1+bits.Len(uint(fullQualityTime/(4*reducedQualityBudget))), 3))
	}
}

func (c *qualityController) setQualityIndex(qualityIndex int) {
	c.qualityIndex, c.frameCount = qualityIndex, 0
}
