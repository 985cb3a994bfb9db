package child

import (
	"bufio"
	"io"
	"os"
	"slices"
	"sync"

	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/format/source"
)

// connection is the child's end of the pipes. It is safe for concurrent use.
type connection struct {
	writeMutex sync.Mutex
	toViewer   *bufio.Writer

	callMutex      sync.Mutex  // held from a request until its reply, so that only one request is outstanding
	payloadTargets chan []byte // the buffer for the payload of the next reply
	replies        chan protocol.Message

	filesMutex sync.Mutex
	files      map[int]source.File
	references map[source.File]string // the reference by which each file was opened
}

// openConnection sends the initial progress message, and returns the connection and the viewer's Start message.
func openConnection(fromViewer io.Reader, toViewer *bufio.Writer) (*connection, *protocol.Start) {
	c := &connection{
		toViewer: toViewer, payloadTargets: make(chan []byte, 1), replies: make(chan protocol.Message),
		files: map[int]source.File{}, references: map[source.File]string{},
	}
	go c.receiveReplies(fromViewer)
	reply, err := c.callViewer(protocol.Message{Progress: new(0.0)}, nil, nil)
	if err != nil || reply.Start == nil {
		exitWithError("the viewer sent no start message")
	}
	return c, reply.Start
}

// receiveReplies reads the viewer's replies. It is normally blocked in a read of fromViewer. If the viewer is killed,
// that read fails and this process exits.
func (c *connection) receiveReplies(fromViewer io.Reader) {
	for {
		reply, err := protocol.ReadMessage(fromViewer)
		if err == nil {
			_, err = io.ReadFull(fromViewer, (<-c.payloadTargets)[:reply.PayloadBytes])
		}
		if err != nil {
			exitWithError("connection to the viewer: " + err.Error())
		}
		c.replies <- reply
	}
}

func (c *connection) sendMessage(message protocol.Message, payload ...[]byte) error {
	c.writeMutex.Lock()
	defer c.writeMutex.Unlock()
	if err := protocol.WriteMessage(c.toViewer, message, payload...); err != nil {
		return err
	}
	return c.toViewer.Flush()
}

// sendErrorAndExit sends err to the viewer as the result of the import, and exits.
func (c *connection) sendErrorAndExit(err error) {
	if sendErr := c.sendMessage(protocol.Message{Error: &protocol.Error{Text: err.Error()}}); sendErr != nil {
		exitWithError(sendErr.Error())
	}
	os.Exit(1)
}

// callViewer sends a request, and stores the payload of the reply in replyPayload.
func (c *connection) callViewer(request protocol.Message, requestPayload, replyPayload []byte) (protocol.Message, error) {
	c.callMutex.Lock()
	defer c.callMutex.Unlock()
	c.payloadTargets <- replyPayload
	if err := c.sendMessage(request, requestPayload); err != nil {
		exitWithError("connection to the viewer: " + err.Error())
	}
	reply := <-c.replies
	if reply.Error != nil {
		return reply, reply.Error
	}
	return reply, nil
}

func (c *connection) openFile(reference string, isImage bool) (source.File, error) {
	reply, err := c.callViewer(protocol.Message{Open: &protocol.Open{IsImage: isImage}}, []byte(reference), nil)
	if err != nil {
		return nil, err
	}
	return c.registerFile(reply.File, reference), nil
}

func (c *connection) registerFile(file *protocol.File, reference string) source.File {
	c.filesMutex.Lock()
	defer c.filesMutex.Unlock()
	if c.files[file.Index] == nil {
		c.files[file.Index] = source.NewFile(file.Name, remoteContent{c, file.Index}, file.Size)
		c.references[c.files[file.Index]] = reference
	}
	return c.files[file.Index]
}

// listReferences maps each key of files to the reference by which its file was opened. It omits files that were not
// opened through the viewer.
func (c *connection) listReferences(files map[int]source.File) map[int]string {
	c.filesMutex.Lock()
	defer c.filesMutex.Unlock()
	references := map[int]string{}
	for index, file := range files {
		if reference := c.references[file]; reference != "" {
			references[index] = reference
		}
	}
	return references
}

// remoteContent reads a file that the viewer has open.
type remoteContent struct {
	connection *connection
	fileIndex  int
}

func (r remoteContent) ReadAt(p []byte, offset int64) (byteCount int, err error) {
	for chunk := range slices.Chunk(p, protocol.MaxReadBytes) {
		request := &protocol.Read{FileIndex: r.fileIndex, Offset: offset + int64(byteCount), ByteCount: int64(len(chunk))}
		if _, err := r.connection.callViewer(protocol.Message{Read: request}, nil, chunk); err != nil {
			return byteCount, err
		}
		byteCount += len(chunk)
	}
	return byteCount, nil
}
