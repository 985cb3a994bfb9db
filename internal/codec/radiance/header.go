package radiance

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"orbitviewer/internal/codec/pixels"
)

// axis is one of the two direction and length pairs of the resolution line, such as "-Y 512".
type axis struct {
	isVertical bool
	isReversed bool // bottom to top, or right to left
	length     int
}

type header struct {
	majorAxis, minorAxis axis       // majorAxis advances between scanlines, and minorAxis within a scanline
	exposure             [3]float64 // per channel: stored value = radiance × exposure
}

// readHeader parses the variables and the resolution line. rest is the scanline data.
func readHeader(data []byte) (h header, rest []byte, err error) {
	if !bytes.HasPrefix(data, []byte(Signature)) {
		return h, nil, errors.New("not a Radiance file: missing signature")
	}
	h.exposure = [3]float64{1, 1, 1}
	for isPastVariables := false; ; {
		line, rest, hasNewline := bytes.Cut(data, []byte("\n"))
		if !hasNewline {
			return h, nil, pixels.ErrTruncated
		}
		data, line = rest, bytes.TrimSpace(line)
		if len(line) == 0 {
			isPastVariables = true
		} else if isPastVariables {
			return h, rest, h.readResolution(string(line))
		} else if err := h.readVariable(string(line)); err != nil {
			return h, nil, err
		}
	}
}

func (h *header) readVariable(line string) error {
	name, value, _ := strings.Cut(line, "=")
	switch name {
	case "FORMAT":
		if value = strings.TrimSpace(value); value != "32-bit_rle_rgbe" {
			return fmt.Errorf("unsupported FORMAT %.40q (supported: 32-bit_rle_rgbe)", value)
		}
	case "EXPOSURE", "COLORCORR":
		fields := strings.Fields(value)
		for c := range h.exposure {
			factor := 0.0
			if len(fields) == 1 || len(fields) == 3 {
				factor, _ = strconv.ParseFloat(fields[c%len(fields)], 64)
			}
			h.exposure[c] *= factor
			if !(h.exposure[c] > 1e-30 && h.exposure[c] < 1e30) {
				return fmt.Errorf("%.40q: exposure factor is invalid or outside 1e-30 to 1e30", line)
			}
		}
	}
	return nil
}

func (h *header) readResolution(line string) error {
	fields := strings.Fields(line)
	if len(fields) == 4 {
		var isMajorValid, isMinorValid bool
		h.majorAxis, isMajorValid = readAxis(fields[0], fields[1])
		h.minorAxis, isMinorValid = readAxis(fields[2], fields[3])
		if isMajorValid && isMinorValid && h.majorAxis.isVertical != h.minorAxis.isVertical {
			return pixels.CheckSize(h.getSize())
		}
	}
	return fmt.Errorf("invalid resolution line %.40q (expected a form such as \"-Y 512 +X 1024\")", line)
}

func readAxis(direction, length string) (axis, bool) {
	n, err := strconv.Atoi(length)
	a := axis{isVertical: direction == "-Y" || direction == "+Y", isReversed: direction == "+Y" || direction == "-X", length: n}
	return a, err == nil && (a.isVertical || direction == "+X" || direction == "-X")
}

func (h *header) getSize() (width, height int) {
	if h.majorAxis.isVertical {
		return h.minorAxis.length, h.majorAxis.length
	}
	return h.majorAxis.length, h.minorAxis.length
}
