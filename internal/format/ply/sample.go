package ply

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
)

// sampleBody reads a sample of the records. From the sample, it sets r.origin and estimates the channel range of each
// colorDecoder.
func (r *reader) sampleBody(body body) {
	var scratch workerScratch
	sampleElement := func(e *element, colors *colorDecoder, visit func(*record)) {
		var statistics colorStatistics
		sampleRecords(body, e, &scratch, func(sample *record) {
			if visit(sample); colors != nil {
				colors.decodeColor(sample, &statistics, new(builder.Color))
			}
		})
		if colors != nil {
			colors.updateRange(statistics)
		}
	}
	var positions []mgl64.Vec3
	sampleElement(r.vertex, r.vertexColors, func(sample *record) { positions = append(positions, mgl64.Vec3(sample.values[semanticX:])) })
	r.origin = builder.ChooseOrigin(positions)
	for _, e := range r.indexedElements {
		if e.colors != nil {
			sampleElement(e.element, e.colors, func(*record) {})
		}
	}
}

// sampleRecords calls visit for a sample of the records of target. The sample comes from up to maxChunkCount evenly
// spaced chunks, including the first and the last.
func sampleRecords(body body, target *element, scratch *workerScratch, visit func(*record)) {
	const maxChunkCount = 4
	chunkIndices := body.listChunks(target)
	chunkCount := min(len(chunkIndices), maxChunkCount)
	sampleRange := func(e *element, _, recordCount int, records recordReader, _ *workerScratch, _ *chunkOutput) error {
		nextIndex := 0
		if e == target {
			for index := range builder.IterateSampleIndices(recordCount, builder.OriginSampleCount/chunkCount) {
				if err := cmp.Or(records.skipRecords(index-nextIndex), records.readRecord(&scratch.record)); err != nil {
					return err
				}
				visit(&scratch.record)
				nextIndex = index + 1
			}
		}
		return records.skipRecords(recordCount - nextIndex)
	}
	for i := range chunkCount {
		// The error is ignored here, because scanChunks reads the chunk again and reports it with its line number.
		_ = body.readChunk(chunkIndices[i*(len(chunkIndices)-1)/max(1, chunkCount-1)], scratch, nil, sampleRange)
	}
}
