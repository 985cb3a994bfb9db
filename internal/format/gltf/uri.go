package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"orbitviewer/internal/format/source"
)

func isDataURI(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// decodeDataURI returns the payload of a data URI (RFC 2397).
func decodeDataURI(uri string) ([]byte, error) {
	header, payload, found := strings.Cut(uri, ",")
	if !found {
		return nil, errors.New("malformed data URI: comma is missing")
	}
	if strings.Contains(payload, "%") {
		var err error
		if payload, err = url.PathUnescape(payload); err != nil {
			return nil, fmt.Errorf("malformed data URI: %w", err)
		}
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n "))
	if err != nil {
		return nil, fmt.Errorf("malformed data URI: %w", err)
	}
	return data, nil
}

// openURI opens the external file at uri. The parameter open is Source.OpenData or Source.OpenImage.
func (r *reader) openURI(uri string, open func(string) (source.File, error), location jsonPath) (source.File, error) {
	// A one-letter scheme is a Windows drive, and a colon without "//" may be part of a file name.
	if scheme, rest, found := strings.Cut(uri, "://"); found && len(scheme) > 1 {
		if !strings.EqualFold(scheme, "file") {
			return nil, fmt.Errorf("%.200q is not a local file; network URLs are not allowed", uri)
		}
		r.reportRepair(location.withProperty("uri"), "a file: URI is read as a path")
		uri = rest
	}
	path, err := url.PathUnescape(uri)
	if err != nil {
		r.reportRepair(location.withProperty("uri"), "a percent sign is not escaped")
		return open(uri)
	}
	file, err := open(path)
	if errors.Is(err, fs.ErrNotExist) && path != uri {
		if file, err := open(uri); err == nil {
			r.reportRepair(location.withProperty("uri"), "a percent sign is not escaped")
			return file, nil
		}
	}
	return file, err
}
