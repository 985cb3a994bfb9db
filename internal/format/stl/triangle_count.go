package stl

import (
	"fmt"
	"math"
	"slices"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// resolveTriangleCount returns the number of binary records to read, and adds a diagnostic if the declared count
// does not match the file size.
func (r *reader) resolveTriangleCount(head []byte) (int, error) {
	fileSize := r.src.GetMainFile().Size()
	if fileSize < headerBytes {
		return 0, fmt.Errorf("not text STL, and the size of %d bytes is less than a binary STL header (%d bytes)", fileSize, headerBytes)
	}
	declaredCount, storedCount := readDeclaredTriangleCount(head), (fileSize-headerBytes)/recordBytes
	if declaredCount == storedCount {
		return int(declaredCount), nil
	}
	// Binary STL has no signature, so only the content distinguishes triangles from padding or another format.
	firstRecord := int64(0)
	if declaredCount < storedCount {
		firstRecord = declaredCount
	}
	hasTriangles, err := r.hasTriangleRecords(firstRecord, storedCount-firstRecord)
	if err != nil {
		return 0, err
	}
	hasPartialRecord := (fileSize-headerBytes)%recordBytes != 0
	switch {
	case declaredCount < storedCount && !hasTriangles:
		r.Report.Add(scene.Violation, "", fmt.Sprintf("ignored %d bytes after the declared triangles", fileSize-headerBytes-declaredCount*recordBytes))
		return int(declaredCount), nil
	case !hasTriangles, hasPartialRecord && declaredCount*recordBytes > source.MaxFileBytes:
		return 0, fmt.Errorf("header declares %d triangles, but the file size allows only %d: the file is truncated or is not STL", declaredCount, storedCount)
	case declaredCount > storedCount || hasPartialRecord:
		r.Report.Add(scene.InvalidData, "header", fmt.Sprintf("%d triangles are declared, but the file contains %d: it may be truncated", declaredCount, storedCount))
	default:
		r.Report.Add(scene.Repair, "header", fmt.Sprintf("%d triangles are declared, but the file contains %d; all were read", declaredCount, storedCount))
	}
	return int(storedCount), nil
}

// hasTriangleRecords reports whether the records from firstRecord onwards are plausible triangles rather than text or
// random bytes. It checks at most maxRecordCount records. At least one record must have three distinct vertices. In at
// least 90% of the records, all coordinates must be within ±maxCoordinate.
func (r *reader) hasTriangleRecords(firstRecord, recordCount int64) (bool, error) {
	const maxRecordCount, maxCoordinate = 256, 1e10
	recordCount = min(recordCount, maxRecordCount)
	records, keys := make([]byte, recordCount*recordBytes), make([]topology.VertexKey, 3*recordCount)
	if _, err := r.src.GetMainFile().ReadAt(records, headerBytes+firstRecord*recordBytes); recordCount > 0 && err != nil {
		return false, err
	}
	decodeRecords(records, keys, make([]uint16, recordCount))
	isOutOfRange := func(bits uint32) bool { return !(math.Abs(float64(math.Float32frombits(bits))) <= maxCoordinate) }
	outOfRangeCount, hasDistinctVertices := 0, false
	for triangle := range slices.Chunk(keys, 3) {
		hasDistinctVertices = hasDistinctVertices || triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0]
		if slices.ContainsFunc(triangle, func(key topology.VertexKey) bool { return slices.ContainsFunc(key[:], isOutOfRange) }) {
			outOfRangeCount++
		}
	}
	return hasDistinctVertices && 10*int64(outOfRangeCount) <= recordCount, nil
}
