package pass

// LightingBudget limits the work spent on shadow maps. The frame scheduler selects it for a GPU or a software rasteriser.
type LightingBudget struct {
	// An interactive frame stops updating the cached ambient occlusion volume (ambientField) after drawing
	// MaxFieldIndexCount indices, or MaxFieldBatchCount batches of shadow maps.
	MaxFieldIndexCount, MaxFieldBatchCount int
	// MaxOcclusionElementCount limits the triangles, lines and points summed over all shadow maps of ambient occlusion.
	// The minimum sample count in limitSampleCount takes precedence over this limit.
	MaxOcclusionElementCount int
	OcclusionMapScale        float64 // the width of an ambient occlusion shadow map divided by the image height
	LightAtlasSize           int     // the width and height of the punctual lights' shadow atlas, in texels
}

// limitSampleCount halves sampleCount until sampleCount × elementCount ≤ MaxOcclusionElementCount, or sampleCount
// reaches minSampleCount.
func (b *LightingBudget) limitSampleCount(sampleCount, elementCount int) int {
	const minSampleCount = 64
	for sampleCount > minSampleCount && sampleCount*elementCount > b.MaxOcclusionElementCount {
		sampleCount /= 2
	}
	return sampleCount
}
