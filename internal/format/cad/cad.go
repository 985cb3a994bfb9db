// Package cad contains the STEP and IGES code that does not need Open CASCADE: detection, decompression, and the paths
// of external references. The viewer and viewer-import-cad both link it. Package convert is the importer.
package cad

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"orbitviewer/internal/format/cad/part21"
	"orbitviewer/internal/format/source"
)

// The keys of an importer request's options.
const (
	FormatOption  = "format" // STEP or IGES
	QualityOption = "quality"
)

// The format names.
const (
	STEP = "STEP"
	IGES = "IGES"
)

func isGzip(header []byte) bool { return bytes.HasPrefix(header, []byte("\x1f\x8b\x08")) }

// DetectSTEP reports whether header is the start of an ISO 10303-21 file, which may be gzip-compressed. It returns
// false for IFC, which has the same syntax but a different schema.
func DetectSTEP(header []byte) bool {
	if reader, err := gzip.NewReader(bytes.NewReader(header)); err == nil {
		header, _ = io.ReadAll(io.LimitReader(reader, 4096)) // an error is expected, because header is only a prefix of the gzip stream
	}
	return part21.HasSignature(header) && !strings.HasPrefix(strings.ToUpper(part21.ParseHeader(header).Schema), "IFC")
}

// DetectIGES reports whether header starts with the first 80-column record of a Start or Global section.
func DetectIGES(header []byte) bool {
	const sectionColumn, recordBytes = 72, 80
	return len(header) >= recordBytes && !bytes.ContainsAny(header[:recordBytes], "\n\x00") &&
		strings.IndexByte("SG", header[sectionColumn]) >= 0 && string(bytes.TrimLeft(header[sectionColumn+1:recordBytes], " 0")) == "1"
}

// ReadText returns the content of file, decompressed if it is gzip data. It reserves the length of the result with
// src.Reserve. The caller must release that reservation.
func ReadText(src *source.Source, file source.File) ([]byte, error) {
	if err := src.Reserve(file.Size(), "file content"); err != nil {
		return nil, err
	}
	data, err := source.ReadAll(file)
	if err == nil && !isGzip(data) {
		return data, nil
	}
	defer src.Release(file.Size())
	if err != nil {
		return nil, err
	}
	return decompressText(src, data)
}

func decompressText(src *source.Source, compressed []byte) (text []byte, err error) {
	const chunkBytes = 256 << 10
	maxByteCount := min(source.MaxFileBytes, max(source.RatioExemptBytes, source.MaxCompressionRatio*int64(len(compressed))))
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	for err == nil {
		text = slices.Grow(text, chunkBytes)
		var byteCount int
		byteCount, err = reader.Read(text[len(text) : len(text)+chunkBytes])
		if int64(len(text)+byteCount) > maxByteCount {
			err = fmt.Errorf("the decompressed size exceeds the limit of 4 GiB or %d times the file size", source.MaxCompressionRatio)
		} else if reserveErr := src.Reserve(int64(byteCount), "decompressed content"); reserveErr != nil {
			err = reserveErr
		} else {
			text = text[:len(text)+byteCount]
		}
	}
	if !errors.Is(err, io.EOF) {
		src.Release(int64(len(text)))
		return nil, fmt.Errorf("gzip stream: %w", err)
	}
	return text, nil
}
