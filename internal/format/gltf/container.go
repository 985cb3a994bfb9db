package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"orbitviewer/internal/format/source"
)

const (
	glbHeaderBytes   = 12
	chunkHeaderBytes = 8
)

// fileSection is a byte range of a file.
type fileSection struct {
	*io.SectionReader
	name string
}

func (s fileSection) Name() string { return s.name }

func newFileSection(file source.File, offset, length int64) source.File {
	return fileSection{io.NewSectionReader(file, offset, length), file.Name()}
}

// readContainer reserves memory for the JSON text and returns it. For a GLB it also sets r.binaryChunk.
func (r *reader) readContainer() ([]byte, error) {
	jsonFile := r.src.GetMainFile()
	header, err := source.ReadHeader(jsonFile, glbHeaderBytes+chunkHeaderBytes)
	if err != nil {
		return nil, err
	}
	switch {
	case len(header) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(header, []byte("\xff\xfe")), bytes.HasPrefix(header, []byte("\xfe\xff")):
		return nil, errors.New("JSON encoding is UTF-16; save the file as UTF-8")
	case bytes.HasPrefix(header, []byte("glTF")):
		if jsonFile, err = r.splitGLB(header); err != nil {
			return nil, err
		}
	}
	if err := r.src.Reserve(jsonFile.Size(), "JSON text"); err != nil {
		return nil, err
	}
	data := make([]byte, jsonFile.Size())
	return data, readFullParallel(jsonFile, data, 0)
}

// splitGLB returns the JSON chunk of a GLB file, and sets r.binaryChunk if the file has a binary chunk. header contains
// the GLB header and the first chunk header.
func (r *reader) splitGLB(header []byte) (jsonChunk source.File, err error) {
	file := r.src.GetMainFile()
	if len(header) < glbHeaderBytes+chunkHeaderBytes {
		return nil, errors.New("GLB header is truncated")
	}
	if version := binary.LittleEndian.Uint32(header[4:]); version != 2 {
		return nil, fmt.Errorf("GLB version %d is not supported, only version 2", version)
	}
	if string(header[16:]) != "JSON" {
		return nil, errors.New("the first GLB chunk is not of type JSON")
	}
	start, length := int64(len(header)), int64(binary.LittleEndian.Uint32(header[12:]))
	if start+length > file.Size() {
		return nil, fmt.Errorf("GLB is truncated: the JSON chunk has %d of %d bytes", file.Size()-start, length)
	}
	if declaredLength := int64(binary.LittleEndian.Uint32(header[8:])); declaredLength != file.Size() {
		r.reportViolation(jsonPath{}, "GLB header length %d differs from the file size %d", declaredLength, file.Size())
	}
	if length%4 != 0 {
		r.reportRepair(jsonPath{}, "GLB JSON chunk length %d is not a multiple of 4", length)
	}
	// If length is not a multiple of 4, the file may or may not contain padding after the JSON chunk. The binary chunk
	// header may therefore be at the unaligned or at the aligned offset.
	for _, offset := range []int64{start + length, (start + length + 3) &^ 3} {
		var chunkHeader [chunkHeaderBytes]byte
		remainingBytes := file.Size() - offset - chunkHeaderBytes
		if remainingBytes < 0 {
			break
		}
		if err := readFull(file, chunkHeader[:], offset); err != nil {
			return nil, err
		}
		if string(chunkHeader[4:]) == "BIN\x00" {
			r.binaryChunk = newFileSection(file, offset+chunkHeaderBytes, min(remainingBytes, int64(binary.LittleEndian.Uint32(chunkHeader[:]))))
			break
		}
	}
	return newFileSection(file, start, length), nil
}

// trimJSON removes a UTF-8 byte order mark, and trailing whitespace and zero bytes.
func (r *reader) trimJSON(text []byte) []byte {
	text, hasBOM := bytes.CutPrefix(text, []byte("\xef\xbb\xbf"))
	if hasBOM {
		r.reportRepair(jsonPath{}, "the JSON starts with a byte order mark")
	}
	trimmed := bytes.TrimRight(text, "\x00 \t\r\n")
	if bytes.IndexByte(text[len(trimmed):], 0) >= 0 {
		r.reportRepair(jsonPath{}, "the JSON is padded with zero bytes, not spaces")
	}
	return trimmed
}
