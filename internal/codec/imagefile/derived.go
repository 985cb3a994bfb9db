package imagefile

import "orbitviewer/internal/codec/derived"

func newDerivedDecoder() derived.Decoder {
	return derived.Decoder{DecodeInput: Decode, ReadInputSize: func(data []byte) (width, height int, err error) {
		info, err := ReadInfo(data)
		return info.Width, info.Height, err
	}}
}

// newDerivedFormat returns the imageFormat of derived images, which importers compute from other images. This format is
// not in the formats table, because it exists only in memory and never as a file.
func newDerivedFormat() *imageFormat {
	decoder := newDerivedDecoder()
	return &imageFormat{name: "derived", rgba8: &rgba8Decoder{decoder.ReadSize, decoder.Decode}}
}

// GetWorkingByteCount returns the memory that Decode needs besides its output: the encoded data and, for a derived
// image, a buffer for its inputs.
func (e Encoded) GetWorkingByteCount() int {
	if !derived.Detect(e.Data) {
		return len(e.Data)
	}
	return len(e.Data) + newDerivedDecoder().GetScratchByteCount(e.Data)
}
