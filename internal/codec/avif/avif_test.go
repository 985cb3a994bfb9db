package avif

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"orbitviewer/internal/codec/avif/aviftest"
	"orbitviewer/internal/codec/codectest"
	"orbitviewer/internal/codec/pixels"
)

var testDecoder = codectest.Decoder{ReadSize: ReadSize, Decode: Decode}

func encodeBox(boxType string, parts ...[]byte) []byte {
	content := slices.Concat(parts...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(8+len(content))), []byte(boxType), content)
}

// encodeHeader returns an AVIF header with two items: item 1 is 1×1, and the primary item 2 is 5×7. The header uses
// 32-bit item IDs and 16-bit property indices.
func encodeHeader() []byte {
	encodeSize := func(width, height byte) []byte { return encodeBox("ispe", []byte{7: width, 11: height}) }
	associations := encodeBox("ipma", []byte{1, 0, 0, 1, 0, 0, 0, 2}, []byte{0, 0, 0, 1, 1, 0, 1}, []byte{0, 0, 0, 2, 1, 0x80, 2})
	properties := encodeBox("iprp", encodeBox("ipco", encodeSize(1, 1), encodeSize(5, 7)), associations)
	return slices.Concat(encodeBox("ftyp", []byte("mif1\x00\x00\x00\x00avif")), encodeBox("meta", make([]byte, 4), encodeBox("pitm", []byte{0: 1, 7: 2}), properties))
}

func TestDecodePreservesStraightAlpha(t *testing.T) {
	codectest.RequireExecutable(t, decoder.Executable)
	img := codectest.GenerateTexture(19, 11, false)
	for _, bitDepth := range []int{8, 10} {
		testDecoder.AssertPixels(t, aviftest.Encode(img, bitDepth), img.Pix, 2)
	}
}

func TestCorruptFilesAreRejected(t *testing.T) {
	codectest.RequireExecutable(t, decoder.Executable)
	file := aviftest.Encode(codectest.GenerateTexture(8, 8, true), 8)
	testDecoder.AssertRejects(t, file[:len(file)-8], "runcated") // matches "Truncated" and "truncated"
	testDecoder.AssertRejects(t, file[:60], "no size for the primary image")
	file[bytes.Index(file, []byte("ispe"))+10] = 0x40 // adds 16384 to the width
	testDecoder.AssertRejects(t, file, "image size 16392x8 exceeds the limit")
}

func TestReadSizeReturnsPrimaryItemSize(t *testing.T) {
	if width, height, err := ReadSize(encodeHeader()); width != 5 || height != 7 || err != nil {
		t.Errorf("size %dx%d, error %v, expected 5x7", width, height, err)
	}
	if !Detect(encodeHeader()) || Detect(slices.Concat(encodeBox("ftyp", []byte("heic")), []byte("avif"))) {
		t.Error("expected Detect to return true only if the ftyp box lists an AVIF brand")
	}
}

func checkHeader(t *testing.T, data []byte) {
	Detect(data)
	if width, height, err := ReadSize(data); err == nil && pixels.CheckSize(width, height) != nil {
		t.Fatalf("invalid size %dx%d without an error", width, height)
	}
}

func TestTruncatedAndMutatedHeaders(t *testing.T) {
	random, seed := rand.New(rand.NewPCG(1, 2)), encodeHeader()
	for length := range seed {
		checkHeader(t, seed[:length:length])
	}
	for range 5000 {
		data := slices.Clone(seed)
		for range 3 {
			data[random.IntN(len(data))] = []byte{0, 1, 8, 0xff}[random.IntN(4)]
		}
		checkHeader(t, data)
	}
}

func FuzzReadSize(f *testing.F) {
	f.Add(encodeHeader())
	f.Fuzz(checkHeader)
}
