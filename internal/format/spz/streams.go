package spz

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// The attributes, in file order.
const (
	positionStream = iota
	opacityStream
	colorStream
	scaleStream
	rotationStream
	harmonicStream // absent at degree 0
)

var streamNames = [...]string{"positions", "opacities", "colours", "scales", "rotations", "spherical harmonics"}

// decompressedFile contains the header, attribute streams and extension records of an SPZ file after decompression.
type decompressedFile struct {
	header
	streams    [len(streamNames)][]byte
	extensions []byte

	src           *source.Source
	reservedBytes int64
}

// listStrides returns the bytes per splat of each stream that is present.
func (h *header) listStrides() []int {
	strides := []int{positionStream: 9, opacityStream: 1, colorStream: 3, scaleStream: 3, rotationStream: 4}
	if h.Version == 1 {
		strides[positionStream] = 6
	}
	if h.Version < 3 {
		strides[rotationStream] = 3
	}
	if h.Degree > 0 {
		strides = append(strides, 3*scene.CountHarmonics(int(h.Degree)))
	}
	return strides
}

// readHeader parses the header, reserves the memory of the streams, and returns their strides.
func (f *decompressedFile) readHeader(stream io.Reader) (strides []int, err error) {
	if err := f.readFrom(stream); err != nil {
		return nil, err
	}
	strides, byteCount := f.listStrides(), int64(0)
	for _, stride := range strides {
		byteCount += int64(stride) * int64(f.SplatCount)
	}
	if err := f.src.Reserve(byteCount, "decompressed splats"); err != nil {
		return nil, err
	}
	f.reservedBytes = byteCount
	return strides, nil
}

// readStream reads the attribute stream at index. It grows the buffer as data is read, so that an excessive splat count
// in a small file causes no large allocation.
func (f *decompressedFile) readStream(index, stride int, stream io.Reader) error {
	const initialBytes, growthFactor = 1 << 20, 8
	var data []byte
	for byteCount := stride * int(f.SplatCount); len(data) < byteCount; {
		offset := len(data)
		length := min(max(growthFactor*offset, initialBytes), byteCount)
		data = slices.Grow(data, length-offset)[:length]
		_, err := io.ReadFull(stream, data[offset:])
		if err = cmp.Or(err, f.src.GetContext().Err()); err != nil {
			return fmt.Errorf("%s of %d splats: %w", streamNames[index], f.SplatCount, describeReadError(err))
		}
	}
	f.streams[index] = data
	return nil
}

func (f *decompressedFile) openSection(offset, byteCount int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(f.src.GetMainFile(), offset, byteCount), 64<<10)
}

func (f *decompressedFile) readGzipStream() error {
	stream, err := gzip.NewReader(f.openSection(0, f.src.GetMainFile().Size()))
	if err != nil {
		return describeReadError(err)
	}
	stream.Multistream(false)
	strides, err := f.readHeader(stream)
	if err != nil {
		return err
	}
	for index, stride := range strides {
		if err := f.readStream(index, stride, stream); err != nil {
			return err
		}
	}
	// Reading to the end verifies the checksum.
	f.extensions, err = io.ReadAll(io.LimitReader(stream, maxExtensionBytes))
	return describeReadError(err)
}

func (f *decompressedFile) readZstandardStreams() error {
	const headerBytes, tableEntryBytes, maxWindowBytes = 32, 16, 128 << 20
	fileBytes := f.src.GetMainFile().Size()
	file := f.openSection(0, fileBytes)
	strides, err := f.readHeader(file)
	if err != nil {
		return err
	}
	var remainder struct {
		TableOffset uint32
		_           [12]byte
	}
	switch err := binary.Read(file, binary.LittleEndian, &remainder); {
	case err != nil:
		return fmt.Errorf("header: %w", describeReadError(err))
	case f.Version < 4:
		return fmt.Errorf("SPZ version %d requires gzip compression", f.Version)
	case int(f.StreamCount) != len(strides):
		return fmt.Errorf("stream count is %d, expected %d at degree %d", f.StreamCount, len(strides), f.Degree)
	case remainder.TableOffset < headerBytes || remainder.TableOffset > headerBytes+maxExtensionBytes:
		return fmt.Errorf("table of contents offset %d is not from %d to %d", remainder.TableOffset, headerBytes, headerBytes+maxExtensionBytes)
	}
	f.extensions = make([]byte, remainder.TableOffset-headerBytes)
	table := make([]struct{ StoredBytes, DecodedBytes uint64 }, len(strides))
	if err := cmp.Or(binary.Read(file, binary.LittleEndian, f.extensions), binary.Read(file, binary.LittleEndian, table)); err != nil {
		return fmt.Errorf("table of contents: %w", describeReadError(err))
	}
	offsets := []int64{int64(remainder.TableOffset) + int64(tableEntryBytes*len(table))}
	for index, entry := range table {
		if expected := uint64(strides[index]) * uint64(f.SplatCount); entry.DecodedBytes != expected {
			return fmt.Errorf("%s: decompressed size is %d, expected %d for %d splats", streamNames[index], entry.DecodedBytes, expected, f.SplatCount)
		}
		if entry.StoredBytes > uint64(fileBytes-offsets[index]) {
			return fmt.Errorf("%s: %d bytes at offset %d exceed the file size %d: the file may be truncated", streamNames[index], entry.StoredBytes, offsets[index], fileBytes)
		}
		offsets = append(offsets, offsets[index]+int64(entry.StoredBytes))
	}
	return parallel.TryEach(f.src.GetContext(), len(table), func(index int) error {
		section := f.openSection(offsets[index], offsets[index+1]-offsets[index])
		stream, err := zstd.NewReader(section, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
		if err != nil {
			return err
		}
		defer stream.Close()
		return f.readStream(index, strides[index], stream)
	})
}
