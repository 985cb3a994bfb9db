package format

import (
	"bytes"

	"orbitviewer/internal/format/splat"
	"orbitviewer/internal/format/stl"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/format/usd"
)

const probeHeaderBytes = 4096

// Probe is the input of format detection.
type Probe struct {
	Header    []byte // the first probeHeaderBytes bytes, or the whole file if it is shorter
	FileSize  int64
	Extension string // lower case, without a dot
}

// Confidence is the strength of a detection result. The importer with the highest value reads the file.
type Confidence uint8

// Confidence levels, in ascending order.
const (
	NoMatch        Confidence = iota
	HeuristicMatch            // the text resembles the format's syntax
	SignatureMatch            // the file starts with the format's magic bytes
	FileSizeMatch             // a count or length in the header agrees with the file size
)

// newHeaderDetector returns a Detect function. That function returns confidence if matchesHeader(probe.Header) is true,
// and NoMatch otherwise.
func newHeaderDetector(matchesHeader func([]byte) bool, confidence Confidence) func(Probe) Confidence {
	return func(probe Probe) Confidence {
		if matchesHeader(probe.Header) {
			return confidence
		}
		return NoMatch
	}
}

// newZipPackageDetector returns the Detect function for a zip-based format. Only the file extension distinguishes such
// a format from a plain zip.
func newZipPackageDetector(extension string) func(Probe) Confidence {
	return func(probe Probe) Confidence {
		if probe.Extension == extension && hasZipSignature(probe.Header) {
			return SignatureMatch
		}
		return NoMatch
	}
}

// hasZipSignature reports whether header starts with a local file header, or with the end-of-central-directory record
// of an empty archive.
func hasZipSignature(header []byte) bool {
	return bytes.HasPrefix(header, []byte("PK\x03\x04")) || bytes.HasPrefix(header, []byte("PK\x05\x06"))
}

func detectGLTF(probe Probe) Confidence {
	switch {
	case bytes.HasPrefix(probe.Header, []byte("glTF")):
		return SignatureMatch
	case bytes.HasPrefix(bytes.TrimSpace(text.ToUTF8(probe.Header)), []byte("{")):
		return HeuristicMatch
	}
	return NoMatch
}

func detectUSD(probe Probe) Confidence {
	return max(newHeaderDetector(usd.Detect, SignatureMatch)(probe), newZipPackageDetector("usdz")(probe))
}

func detectSTL(probe Probe) Confidence {
	switch {
	case stl.IsBinary(probe.Header, probe.FileSize): // the 80-byte header is arbitrary, and may start with any signature
		return FileSizeMatch
	case stl.IsText(probe.Header):
		return HeuristicMatch
	}
	return NoMatch
}

// detectSplat matches a file that has the extension .splat and satisfies splat.HasPlausibleRecord. The format has no
// signature, and its data can resemble a text format. The result is SignatureMatch so that it takes precedence over the
// HeuristicMatch of a text format.
func detectSplat(probe Probe) Confidence {
	if probe.Extension == "splat" && splat.HasPlausibleRecord(probe.Header) {
		return SignatureMatch
	}
	return NoMatch
}
