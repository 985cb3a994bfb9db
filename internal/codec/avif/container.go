package avif

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"orbitviewer/internal/codec/pixels"
)

// Detect reports whether data begins with a file type box that lists an AVIF brand.
func Detect(data []byte) bool {
	if len(data) < 8 || string(data[4:8]) != "ftyp" {
		return false
	}
	for brand := range slices.Chunk(data[:min(uint64(len(data)), uint64(binary.BigEndian.Uint32(data)))], 4) {
		if string(brand) == "avif" || string(brand) == "avis" {
			return true
		}
	}
	return false
}

// ReadSize returns the size in the primary item's ispe property (ISO/IEC 23008-12), without starting the decoder.
func ReadSize(data []byte) (width, height int, err error) {
	meta := findBox(data, "meta")
	meta.readVersionAndFlags()
	primaryItem, itemProperties := findBox(meta, "pitm"), findBox(meta, "iprp")
	version, _ := primaryItem.readVersionAndFlags()
	indices := listPropertyIndices(findBox(itemProperties, "ipma"), primaryItem.readItemID(version))
	index := uint64(0)
	for boxType, property := range iterateBoxes(findBox(itemProperties, "ipco")) {
		if index++; boxType == "ispe" && slices.Contains(indices, index) {
			property.readVersionAndFlags()
			width, height = int(property.readUint(4)), int(property.readUint(4))
			return width, height, pixels.CheckSize(width, height)
		}
	}
	return 0, 0, errors.New("the header is corrupt or truncated: it contains no size for the primary image")
}

// listPropertyIndices returns the 1-based indices that an ipma box associates with an item.
func listPropertyIndices(associations payload, itemID uint64) (indices []uint64) {
	version, flags := associations.readVersionAndFlags()
	indexByteCount := 1 + int(flags&1)
	for entryCount := associations.readUint(4); entryCount > 0 && len(associations) > 0 && indices == nil; entryCount-- {
		isMatch := associations.readItemID(version) == itemID
		for range associations.readUint(1) {
			if index := associations.readUint(indexByteCount) &^ (1 << (8*indexByteCount - 1)); isMatch { // clears the "essential" flag in the top bit
				indices = append(indices, index)
			}
		}
	}
	return indices
}

// payload is the unread content of an ISO base media file box. Reads past its end return 0.
type payload []byte

func (p *payload) readUint(byteCount int) (value uint64) {
	if len(*p) < byteCount {
		*p = nil
		return 0
	}
	for _, b := range (*p)[:byteCount] {
		value = value<<8 | uint64(b)
	}
	*p = (*p)[byteCount:]
	return value
}

func (p *payload) readVersionAndFlags() (version, flags uint64) { return p.readUint(1), p.readUint(3) }

func (p *payload) readItemID(version uint64) uint64 {
	if version == 0 {
		return p.readUint(2)
	}
	return p.readUint(4)
}

// iterateBoxes yields the type and content of each box in data, and stops at the first incomplete box.
func iterateBoxes(data payload) iter.Seq2[string, payload] {
	return func(yield func(string, payload) bool) {
		for len(data) >= 8 {
			boxType, size, headerByteCount := string(data[4:8]), uint64(binary.BigEndian.Uint32(data)), uint64(8)
			switch largeSize := data[8:]; size {
			case 0: // the box extends to the end of data
				size = uint64(len(data))
			case 1: // a 64-bit size follows the type
				size, headerByteCount = largeSize.readUint(8), 16
			}
			if size < headerByteCount || size > uint64(len(data)) || !yield(boxType, data[headerByteCount:size]) {
				return
			}
			data = data[size:]
		}
	}
}

// findBox returns the content of the first box of boxType in data, or nil if there is none.
func findBox(data payload, boxType string) payload {
	for candidateType, content := range iterateBoxes(data) {
		if candidateType == boxType {
			return content
		}
	}
	return nil
}
