// Package protocol defines the messages between the viewer and an importer executable.
//
// The viewer sends Start to the child's standard input, and then one reply for each Open and Read. The child writes to
// an inherited pipe, not to its standard output, so that text printed by a library cannot corrupt the stream. The
// child's last message is Result or Error.
package protocol

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"io/fs"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

const (
	// VersionArgument is the child's first argument. The second argument is the descriptor or handle of the child's
	// output pipe.
	VersionArgument = "--protocol=1"
	// MaxReadBytes is the maximum Read.ByteCount.
	MaxReadBytes = 4 << 20

	maxHeaderBytes = 256 << 20
)

// Message is the JSON header of a frame. At most one pointer field is non-nil; all are nil in the reply to a successful
// Read.
type Message struct {
	Start    *Start   `json:",omitzero"`
	Progress *float64 `json:",omitzero"` // from 0 to 1; the child's first message is a progress of 0
	Open     *Open    `json:",omitzero"`
	File     *File    `json:",omitzero"` // the reply to Open
	Read     *Read    `json:",omitzero"`
	Result   *Result  `json:",omitzero"`
	Error    *Error   `json:",omitzero"`

	PayloadBytes int64 `json:",omitzero"` // the size of the binary data that follows the header
}

// Start describes the import.
type Start struct {
	MainFile    File
	Options     map[string]string
	MemoryBytes int64
}

// Open requests a file that the model references. The payload is the reference, which need not be UTF-8.
type Open struct{ IsImage bool }

// File is an open file. References to the same file get the same Index.
type File struct {
	Index int
	Name  string
	Size  int64
}

// Read requests a byte range of a File. The payload of the reply contains those bytes.
type Read struct {
	FileIndex         int
	Offset, ByteCount int64
}

// Error is the failure of an Open, a Read or the import.
type Error struct {
	Text          string
	IsMissingFile bool
}

func (e *Error) Error() string { return e.Text }

// Is lets errors.Is match fs.ErrNotExist across the process boundary.
func (e *Error) Is(target error) bool { return e.IsMissingFile && target == fs.ErrNotExist }

// Result contains the parts of a scene.Model that glTF cannot represent. The payload is a GLB file with the other
// parts.
type Result struct {
	Format            string
	Metadata          []scene.Property
	Up                mgl64.Vec3
	MetresPerUnit     float64
	UnsizedPointCount int
	ByteCounts        scene.ByteCounts
	Diagnostics       []scene.Diagnostic

	ClipStartTimes []float64       // the StartTime of each clip, in seconds
	Primitives     []PrimitiveInfo // only the primitives with HasSRGBColors or HasEdges
	EmbeddedImages []int           // the indices of the images whose data is in the GLB file
}

// PrimitiveInfo contains the parts of a scene.Geometry that glTF cannot represent.
type PrimitiveInfo struct {
	Mesh, Primitive int // indices in the GLB file
	HasSRGBColors   bool
	HasEdges        bool // the next primitive is a line list that shares the positions and stores Geometry.EdgeIndices as its indices
}

// WriteMessage writes one frame: the header's length as a little-endian uint32, the header, and the payload's segments.
func WriteMessage(w io.Writer, message Message, payload ...[]byte) error {
	for _, segment := range payload {
		message.PayloadBytes += int64(len(segment))
	}
	header, err := json.Marshal(&message, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	header = append(binary.LittleEndian.AppendUint32(nil, uint32(len(header))), header...)
	for _, segment := range append([][]byte{header}, payload...) {
		if _, err := w.Write(segment); err != nil {
			return err
		}
	}
	return nil
}

// ReadMessage reads the header of a frame. The caller must then read Message.PayloadBytes bytes from r.
func ReadMessage(r io.Reader) (message Message, err error) {
	var headerBytes uint32
	if err := binary.Read(r, binary.LittleEndian, &headerBytes); err != nil {
		return message, err
	}
	if headerBytes > maxHeaderBytes {
		return message, fmt.Errorf("message header size %d exceeds the limit of %d bytes", headerBytes, maxHeaderBytes)
	}
	header := make([]byte, headerBytes)
	if _, err := io.ReadFull(r, header); err != nil {
		return message, err
	}
	if err := json.Unmarshal(header, &message); err != nil {
		return message, fmt.Errorf("malformed message header: %w", err)
	}
	if message.PayloadBytes < 0 {
		return message, fmt.Errorf("message payload size %d is negative", message.PayloadBytes)
	}
	return message, nil
}
