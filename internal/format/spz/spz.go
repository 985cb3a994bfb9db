// Package spz imports Niantic's SPZ format for Gaussian splats. A file of version 1 to 3 is one gzip stream. A file of
// version 4 has an uncompressed header and one Zstandard stream per attribute.
package spz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/gzip"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// Magic is the signature at the start of the header. In versions 1 to 3, the header is inside the gzip stream.
const Magic = "NGSP"

const (
	gzipMagic = "\x1f\x8b"

	antialiasedFlag = 1
	extensionsFlag  = 2

	maxDegree         = 4
	maxFractionalBits = 24
	maxExtensionBytes = 1 << 20
)

// Detect reports whether head is the start of an SPZ file.
func Detect(head []byte) bool {
	if stream, err := gzip.NewReader(bytes.NewReader(head)); err == nil {
		head, _ = io.ReadAll(io.LimitReader(stream, int64(len(Magic))))
	}
	return bytes.HasPrefix(head, []byte(Magic))
}

// header contains the first 16 bytes of the file header, which all versions share.
type header struct {
	Magic                                      [4]byte
	Version, SplatCount                        uint32
	Degree, FractionalBits, Flags, StreamCount uint8 // StreamCount is reserved before version 4
}

func (h *header) readFrom(stream io.Reader) error {
	switch err := binary.Read(stream, binary.LittleEndian, h); {
	case err != nil:
		return fmt.Errorf("header: %w", describeReadError(err))
	case string(h.Magic[:]) != Magic:
		return fmt.Errorf("not an SPZ file: the header starts with %q, expected %q", h.Magic[:], Magic)
	case h.Version < 1 || h.Version > 4:
		return fmt.Errorf("SPZ version %d is not supported, only 1 to 4", h.Version)
	case h.SplatCount == 0:
		return errors.New("the file contains no geometry: the splat count is 0")
	case h.SplatCount > builder.MaxSplatCount:
		return fmt.Errorf("splat count %d exceeds the limit of %d", h.SplatCount, builder.MaxSplatCount)
	case h.Degree > maxDegree:
		return fmt.Errorf("spherical harmonic degree %d exceeds %d", h.Degree, maxDegree)
	case h.Version > 1 && h.FractionalBits > maxFractionalBits:
		return fmt.Errorf("fractional bit count %d exceeds the %d bits of a coordinate", h.FractionalBits, maxFractionalBits)
	}
	return nil
}

func describeReadError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the data is truncated")
	}
	return err
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	head, err := source.ReadHeader(src.GetMainFile(), int64(len(gzipMagic)))
	if err != nil {
		return nil, err
	}
	f, readStreams := &decompressedFile{src: src}, (*decompressedFile).readZstandardStreams
	if string(head) == gzipMagic {
		readStreams = (*decompressedFile).readGzipStream
	}
	defer func() { src.Release(f.reservedBytes) }()
	if err := readStreams(f); err != nil {
		return nil, err
	}
	writer, err := f.decodeSplats()
	if err != nil {
		return nil, err
	}
	model, err := builder.New(src, fmt.Sprint("SPZ ", f.Version)).FinishSplats(writer, mgl64.Vec3{})
	if err == nil && f.Flags&extensionsFlag != 0 {
		applyExtensions(model, f.extensions)
	}
	return model, err
}

// applyExtensions applies the extension records to model. Each record is a uint32 type, a uint32 length and a payload.
//
// Without a coordinate system record, the up axis remains -Y. The SPZ specification states +Y, but the reference
// converter and the SuperSplat editor preserve the axes of the source PLY file.
func applyExtensions(model *scene.Model, records []byte) {
	const coordinateSystemType, safeOrbitCameraType = 0xadbe0003, 0xadbe0002
	for len(records) > 0 {
		if len(records) < 8 || uint64(binary.LittleEndian.Uint32(records[4:])) > uint64(len(records)-8) {
			model.Report.Add(scene.InvalidData, "", "an extension record is truncated")
			return
		}
		recordType, payload := binary.LittleEndian.Uint32(records), records[8:][:binary.LittleEndian.Uint32(records[4:])]
		records = records[8+len(payload):]
		switch {
		case recordType == coordinateSystemType && len(payload) == 4:
			applyCoordinateSystem(model, binary.LittleEndian.Uint32(payload))
		case recordType != safeOrbitCameraType: // a safe-orbit camera record does not affect rendering
			model.Report.Add(scene.IgnoredExtension, "", fmt.Sprintf("the extension %#08x is not supported, and is ignored", recordType))
		}
	}
}

// applyCoordinateSystem sets the up axis from system, which is a value of the extension SPZ_ADOBE_coordinate_system. If
// the system is left-handed, it also mirrors the model along X.
func applyCoordinateSystem(model *scene.Model, system uint32) {
	// The letters give the directions of +X, +Y and +Z: left or right, down or up, back or front.
	names := [...]string{"LDB", "RDB", "LUB", "RUB", "LDF", "RDF", "LUF", "RUF", "LFD", "RFD", "LFU", "RFU", "LBD", "RBD", "LBU", "RBU"}
	if system < 1 || system > uint32(len(names)) {
		model.Report.Add(scene.Violation, "", fmt.Sprintf("coordinate system %d is not from 1 to %d, and is ignored", system, len(names)))
		return
	}
	directions := map[byte]mgl64.Vec3{'R': {1, 0, 0}, 'L': {-1, 0, 0}, 'U': {0, 1, 0}, 'D': {0, -1, 0}, 'B': {0, 0, 1}, 'F': {0, 0, -1}}
	name := names[system-1]
	axes := mgl64.Mat3FromCols(directions[name[0]], directions[name[1]], directions[name[2]])
	model.Up, model.Nodes[0].Scale[0] = axes.Row(1), axes.Det()
	model.Metadata = append(model.Metadata, scene.Property{Name: "coordinate system", Value: name})
}
