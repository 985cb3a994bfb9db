package external

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/format/source"
)

// session handles the messages of one child process.
type session struct {
	src       *source.Source
	toChild   io.Writer
	fromChild io.Reader
	watchdog  watchdog

	hasStarted  bool
	progress    float64
	files       []source.File
	fileIndices map[source.File]int
	readBuffer  []byte
}

func newSession(src *source.Source, toChild io.Writer, fromChild io.Reader) *session {
	return &session{src: src, toChild: toChild, fromChild: bufio.NewReader(fromChild), fileIndices: map[source.File]int{}}
}

// serveRequests handles messages until the child sends a Result or an Error. If the child exits before that, the
// returned error is io.EOF or io.ErrUnexpectedEOF.
func (s *session) serveRequests(options map[string]string) (*protocol.Result, []byte, error) {
	s.sendMessage(protocol.Message{Start: &protocol.Start{
		MainFile: s.registerFile(s.src.GetMainFile()), Options: options, MemoryBytes: s.src.GetAvailableBytes(),
	}})
	for {
		message, err := protocol.ReadMessage(s.fromChild)
		if err != nil {
			return nil, nil, err
		}
		if err := s.src.Reserve(message.PayloadBytes, "converted model"); err != nil {
			return nil, nil, err
		}
		payload := memory.Allocate[byte](int(message.PayloadBytes))
		if _, err := io.ReadFull(s.fromChild, payload); err != nil {
			s.src.Release(message.PayloadBytes)
			return nil, nil, err
		}
		if s.hasStarted = true; message.Result != nil {
			return message.Result, payload, nil
		}
		s.src.Release(message.PayloadBytes)
		if err := s.handleMessage(&message, payload); err != nil {
			return nil, nil, err
		}
	}
}

func (s *session) handleMessage(message *protocol.Message, payload []byte) error {
	switch {
	case message.Error != nil:
		return message.Error
	case message.Open != nil:
		s.sendReply(func() (protocol.Message, []byte, error) { return s.openFile(string(payload), message.Open.IsImage) })
	case message.Read != nil:
		s.sendReply(func() (protocol.Message, []byte, error) { return s.readFile(message.Read) })
	case message.Progress != nil && min(*message.Progress, 1) > s.progress:
		s.progress = min(*message.Progress, 1)
		s.src.SetProgress(s.progress)
		s.watchdog.idleTickCount.Store(0)
	}
	return nil
}

// sendMessage writes a message to the child. It ignores a broken pipe: the child has exited, and the next read returns
// its last message or io.EOF.
func (s *session) sendMessage(message protocol.Message, payload ...[]byte) {
	_ = protocol.WriteMessage(s.toChild, message, payload...)
}

func (s *session) sendReply(buildReply func() (protocol.Message, []byte, error)) {
	s.watchdog.isPaused.Store(true)
	reply, payload, err := buildReply()
	s.watchdog.isPaused.Store(false)
	if err != nil {
		reply, payload = protocol.Message{Error: &protocol.Error{Text: err.Error(), IsMissingFile: errors.Is(err, fs.ErrNotExist)}}, nil
	}
	s.sendMessage(reply, payload)
}

func (s *session) openFile(reference string, isImage bool) (protocol.Message, []byte, error) {
	open := s.src.OpenData
	if isImage {
		open = s.src.OpenImage
	}
	file, err := open(reference)
	if err != nil {
		return protocol.Message{}, nil, err
	}
	return protocol.Message{File: new(s.registerFile(file))}, nil, nil
}

func (s *session) registerFile(file source.File) protocol.File {
	if _, exists := s.fileIndices[file]; !exists {
		s.fileIndices[file], s.files = len(s.files), append(s.files, file)
		s.watchdog.inputBytes.Add(file.Size())
	}
	return protocol.File{Index: s.fileIndices[file], Name: source.DecodeName(file.Name()), Size: file.Size()}
}

func (s *session) readFile(request *protocol.Read) (protocol.Message, []byte, error) {
	if uint(request.FileIndex) >= uint(len(s.files)) || uint64(request.ByteCount) > protocol.MaxReadBytes {
		return protocol.Message{}, nil, fmt.Errorf("file index %d or read size %d is out of range", request.FileIndex, request.ByteCount)
	}
	s.readBuffer = slices.Grow(s.readBuffer[:0], int(request.ByteCount))[:request.ByteCount]
	_, err := s.files[request.FileIndex].ReadAt(s.readBuffer, request.Offset)
	return protocol.Message{}, s.readBuffer, err
}
