package format

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"orbitviewer/internal/format/external"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

const fbxBinarySignature = "Kaydara FBX Binary"

// newAssimpReader returns the Read function for format. format is the value of an assimp.Format. Assimp normally parses
// several MiB per second. TimeoutPerMiB allows much more time, because some of Assimp's steps take quadratic time.
func newAssimpReader(format string) func(*source.Source) (*scene.Model, error) {
	return external.Importer{
		Executable: "viewer-import-assimp", Library: "Assimp", Options: map[string]string{"format": format},
		Timeout: 8 * time.Second, TimeoutPerMiB: 5 * time.Second,
	}.Read
}

func detectFBX(probe Probe) Confidence {
	header := bytes.TrimSpace(text.ToUTF8(probe.Header))
	if bytes.HasPrefix(header, []byte(fbxBinarySignature)) || bytes.HasPrefix(header, []byte("; FBX")) || bytes.HasPrefix(header, []byte("FBXHeaderExtension:")) {
		return SignatureMatch
	}
	return NoMatch
}

func detectCOLLADA(probe Probe) Confidence {
	if header := bytes.TrimSpace(text.ToUTF8(probe.Header)); bytes.HasPrefix(header, []byte("<")) && bytes.Contains(header, []byte("<COLLADA")) {
		return SignatureMatch
	}
	return NoMatch
}

// detect3DS matches only if the main chunk's length equals the file size, because the chunk ID "MM" is also the
// signature of a big-endian TIFF image.
func detect3DS(probe Probe) Confidence {
	if len(probe.Header) >= 6 && bytes.HasPrefix(probe.Header, []byte("MM")) && int64(binary.LittleEndian.Uint32(probe.Header[2:])) == probe.FileSize {
		return FileSizeMatch
	}
	return NoMatch
}

// readZAE reads a zipped COLLADA file. It selects the entry that the manifest names, or else the first .dae entry.
func readZAE(src *source.Source) (*scene.Model, error) {
	archive, err := openArchive(src)
	if err != nil {
		return nil, err
	}
	names := archive.ListNames()
	index := slices.Index(names, readZAERoot(archive))
	if index < 0 {
		if index = slices.IndexFunc(names, func(name string) bool { return parseExtension(name) == "dae" }); index < 0 {
			return nil, errors.New("the archive contains no .dae file")
		}
	}
	if err := src.SelectArchiveEntry(archive, names[index]); err != nil {
		return nil, err
	}
	model, err := newAssimpReader("COLLADA")(src)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", names[index], err)
	}
	return model, nil
}

// readZAERoot returns the path in the manifest's dae_root element, or "".
func readZAERoot(archive *source.Archive) string {
	const maxManifestBytes = 1 << 20
	manifest, err := archive.Open("manifest.xml")
	if err != nil {
		return ""
	}
	var uri string
	if xml.NewDecoder(io.NewSectionReader(manifest, 0, maxManifestBytes)).Decode(&uri) != nil {
		return ""
	}
	root, err := url.Parse(strings.TrimSpace(uri))
	if err != nil {
		return ""
	}
	return path.Clean(root.Path)
}
