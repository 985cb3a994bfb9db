package analysis

import (
	"context"
	"fmt"
	"sync/atomic"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/scene"
)

// maxPortableTextureSize is the texture width and height, in pixels, that nearly all mobile devices and browsers support.
const maxPortableTextureSize = 4096

// ImageInfo contains the header fields and sizes of an image. Format is empty if the image could not be read.
type ImageInfo struct {
	Name            string `json:"name"`
	Format          string `json:"format"`
	Width           int    `json:"width"`
	Height          int    `json:"height"`
	ByteCount       int64  `json:"bytes"`
	MemoryByteCount int64  `json:"memory"` // decoded as RGBA8, with mipmaps
}

// ValidateModel adds diagnostics for unreadable images, oversized images and degenerate triangles to model.Report. It
// returns one ImageInfo per image. The geometry of model must be published. ValidateModel may run on any goroutine.
func ValidateModel(ctx context.Context, model *scene.Model) []ImageInfo {
	images := make([]ImageInfo, len(model.Images))
	parallel.ForEach(len(images), func(i int) {
		if ctx.Err() != nil {
			return
		}
		encoded, err := imagefile.ReadEncoded(model.Images[i].Read)
		if err != nil {
			model.Report.AddLoadError(fmt.Sprint("/images/", i), err)
		}
		// A texel has 4 bytes, and the mipmaps multiply the size by 4/3.
		images[i] = ImageInfo{model.Images[i].Name, encoded.Format, encoded.Width, encoded.Height, int64(len(encoded.Data)), int64(encoded.Width) * int64(encoded.Height) * 16 / 3}
		if max(encoded.Width, encoded.Height) > maxPortableTextureSize {
			model.Report.Add(scene.OversizedTexture, fmt.Sprint("/images/", i),
				fmt.Sprintf("%d×%d pixels exceeds %d, the maximum texture width and height that most devices support", encoded.Width, encoded.Height, maxPortableTextureSize))
		}
	})
	parallel.ForEach(len(model.Meshes), func(mesh int) {
		degenerateCount := int64(0)
		for _, p := range model.Meshes[mesh].Primitives {
			// Skip morphed geometry: a triangle that is degenerate in the rest pose may have area under a morph target.
			if g := p.GetGeometry(); g != nil && p.Topology == scene.Triangles && g.MorphTargets == nil && ctx.Err() == nil {
				degenerateCount += countDegenerateTriangles(g)
			}
		}
		if degenerateCount > 0 {
			model.Report.Add(scene.Degenerate, fmt.Sprint("/meshes/", mesh), fmt.Sprint("triangles without area: ", degenerateCount))
		}
	})
	return images
}

func countDegenerateTriangles(g *scene.Geometry) int64 {
	var total atomic.Int64
	const trianglesPerTask = 1 << 16
	parallel.ForEachRange(g.GetIndexCount()/3, trianglesPerTask, func(start, end int) {
		count := int64(0)
		for offset := 3 * start; offset < 3*end; offset += 3 {
			a, b, c := &g.Positions[g.GetVertexIndex(offset)], &g.Positions[g.GetVertexIndex(offset+1)], &g.Positions[g.GetVertexIndex(offset+2)]
			ux, uy, uz := float64(b[0]-a[0]), float64(b[1]-a[1]), float64(b[2]-a[2])
			vx, vy, vz := float64(c[0]-a[0]), float64(c[1]-a[1]), float64(c[2]-a[2])
			if uy*vz == uz*vy && uz*vx == ux*vz && ux*vy == uy*vx {
				count++
			}
		}
		total.Add(count)
	})
	return total.Load()
}
