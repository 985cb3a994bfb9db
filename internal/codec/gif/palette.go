package gif

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"
)

const (
	maxColorCount        = 255 // the 256th palette index is reserved for transparency
	maxUniformColorCount = 16
	maxSampleCount       = 1 << 17
	cacheBitCount        = 16
)

type rgb [3]uint8

func (c rgb) packBits() uint32 { return uint32(c[0])<<16 | uint32(c[1])<<8 | uint32(c[2]) }

// palette is a colour table with a direct-mapped cache of nearest-colour lookups.
type palette struct {
	colors []rgb // in ascending order of green
	cache  [1 << cacheBitCount]struct {
		key   uint32 // the packed colour plus 1, so that 0 marks an empty entry
		index uint8
	}
}

// buildPalette returns the palette of frame. It contains the colours from listUniformColors exactly. The remaining
// entries are quantised from the other pixels in mask.
func buildPalette(frame *image.NRGBA, mask *pixelMask) *palette {
	colors := listUniformColors(frame)
	samples := make([]rgb, 0, min(mask.drawnCount, maxSampleCount))
	stride, drawnIndex := mask.drawnCount/maxSampleCount+1, 0
	for pixelIndex, isDrawn := range mask.isDrawn {
		if !isDrawn {
			continue
		}
		if drawnIndex++; drawnIndex == stride {
			if drawnIndex = 0; !slices.Contains(colors, getColor(frame, pixelIndex)) {
				samples = append(samples, getColor(frame, pixelIndex))
			}
		}
	}
	if colors = append(colors, quantizeColors(samples, maxColorCount-len(colors))...); len(colors) == 0 {
		colors = []rgb{{}}
	}
	slices.SortStableFunc(colors, func(a, b rgb) int { return cmp.Compare(a[1], b[1]) })
	return &palette{colors: colors}
}

// listUniformColors returns the colours of large uniform regions, such as the background. It ranks colours by their pixel
// count in horizontal runs, and returns at most maxUniformColorCount. The palette of every frame must contain these
// colours exactly. Otherwise, background pixels that are redrawn after the model has moved would differ from the
// unchanged background.
func listUniformColors(frame *image.NRGBA) []rgb {
	const minRunLength = 8
	pixelCounts, pixelCount := map[rgb]int{}, len(frame.Pix)/4
	for start, end := 0, 0; start < pixelCount; start = end {
		runColor := getColor(frame, start)
		for end++; end < pixelCount && getColor(frame, end) == runColor; end++ {
		}
		if end-start >= minRunLength {
			pixelCounts[runColor] += end - start
		}
	}
	colors := slices.SortedFunc(maps.Keys(pixelCounts), func(a, b rgb) int {
		return cmp.Or(pixelCounts[b]-pixelCounts[a], cmp.Compare(a.packBits(), b.packBits()))
	})
	return colors[:min(len(colors), maxUniformColorCount)]
}

// colorCluster is a set of colour samples. splitChannel is the channel with the largest variance.
type colorCluster struct {
	samples      []rgb
	mean         [3]float64
	splitChannel int
	squaredError float64
}

func newColorCluster(samples []rgb) colorCluster {
	var sums, squareSums [3]int64
	for _, sample := range samples {
		for channel, value := range sample {
			sums[channel] += int64(value)
			squareSums[channel] += int64(value) * int64(value)
		}
	}
	cluster, count, maxError := colorCluster{samples: samples}, int64(len(samples)), 0.0
	for channel, sum := range sums {
		cluster.mean[channel] = float64(sum) / float64(count)
		channelError := float64(squareSums[channel]*count-sum*sum) / float64(count)
		if cluster.squaredError += channelError; channelError > maxError {
			cluster.splitChannel, maxError = channel, channelError
		}
	}
	return cluster
}

// quantizeColors repeatedly splits the cluster that has the largest squared error, and returns the mean colours of at
// most maxCount clusters. Each split is at the mean of the cluster's splitChannel. quantizeColors reorders samples.
func quantizeColors(samples []rgb, maxCount int) (colors []rgb) {
	if len(samples) == 0 {
		return nil
	}
	clusters := []colorCluster{newColorCluster(samples)}
	for len(clusters) < maxCount {
		worst := &clusters[0]
		for i := range clusters {
			if clusters[i].squaredError > worst.squaredError {
				worst = &clusters[i]
			}
		}
		if worst.squaredError == 0 {
			break
		}
		members, channel, threshold, lowerCount := worst.samples, worst.splitChannel, uint8(worst.mean[worst.splitChannel]), 0
		for i, sample := range members {
			if sample[channel] <= threshold {
				members[i], members[lowerCount] = members[lowerCount], sample
				lowerCount++
			}
		}
		*worst = newColorCluster(members[:lowerCount])
		clusters = append(clusters, newColorCluster(members[lowerCount:]))
	}
	for _, cluster := range clusters {
		colors = append(colors, rgb{uint8(cluster.mean[0] + 0.5), uint8(cluster.mean[1] + 0.5), uint8(cluster.mean[2] + 0.5)})
	}
	return colors
}

// findNearest returns the index of the colour with the least Euclidean distance from target.
func (p *palette) findNearest(target rgb) uint8 {
	const fibonacciMultiplier = 2654435769
	key := target.packBits() + 1
	entry := &p.cache[key*fibonacciMultiplier>>(32-cacheBitCount)]
	if entry.key == key {
		return entry.index
	}
	// Search in both directions from the green value of target, until the squared green difference reaches minDistance.
	start, _ := slices.BinarySearchFunc(p.colors, target[1], func(c rgb, green uint8) int { return int(c[1]) - int(green) })
	minDistance := math.MaxInt
	for _, step := range [...]int{1, -1} {
		for i := start + min(step, 0); i >= 0 && i < len(p.colors); i += step {
			red, green, blue := int(p.colors[i][0])-int(target[0]), int(p.colors[i][1])-int(target[1]), int(p.colors[i][2])-int(target[2])
			if green*green >= minDistance {
				break
			}
			if distance := red*red + green*green + blue*blue; distance < minDistance {
				minDistance, entry.index = distance, uint8(i)
			}
		}
	}
	entry.key = key
	return entry.index
}
