// Package child implements the main loop of an importer executable. Package external is the corresponding code in the
// viewer.
//
//	func main() { child.Run(assimp.Read) }
package child

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/external/glb"
	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// Request is the input of an Importer.
type Request struct {
	// Source reads files through the viewer; an importer must not access files in any other way. Values passed to
	// SetProgress are forwarded to the viewer, and each increase of at least minProgressStep restarts the viewer's
	// timeout.
	*source.Source
	Options map[string]string

	// ImageFiles maps an image index to a file returned by Source.OpenImage. The importer may add an entry if the image
	// is the unmodified content of that file. The viewer then reads the file itself. An image without an entry is
	// copied into the result.
	ImageFiles map[int]source.File
}

// Importer converts the main file of a request to a model. Package glb documents which parts of the model are
// transferred to the viewer.
type Importer func(*Request) (*scene.Model, error)

// IsRequested reports whether the viewer started this process. It lets a test binary also run as an importer
// executable.
func IsRequested() bool { return len(os.Args) == 3 && os.Args[1] == protocol.VersionArgument }

// Run serves one request, and exits. The process exits early, even during a C call, in three cases: the viewer closes
// the connection, the viewer terminates, or the process exceeds its memory limit.
func Run(importer Importer) {
	if !IsRequested() {
		exitWithError("this program is started only by the viewer that it was built with")
	}
	descriptor, err := strconv.ParseUint(os.Args[2], 10, 64)
	if err != nil {
		exitWithError(err.Error())
	}
	signal.Ignore(os.Interrupt, syscall.SIGHUP) // the viewer also receives these signals from the terminal, and terminates the child
	c, start := openConnection(bufio.NewReader(os.Stdin), bufio.NewWriterSize(os.NewFile(uintptr(descriptor), "viewer"), 64<<10))
	request := &Request{
		Source:  source.NewFromOpener(context.Background(), c.registerFile(&start.MainFile, ""), c.openFile, source.Limits{MemoryBytes: max(start.MemoryBytes, 1)}),
		Options: start.Options,
	}
	go c.monitorProcess(request.Source, readResidentBytes(), start.MemoryBytes)
	c.sendErrorAndExit(parallel.CatchPanic(func() error {
		model, err := importer(request)
		if err != nil {
			return err
		}
		result, segments, err := glb.Encode(model, c.listReferences(request.ImageFiles))
		if err == nil {
			err = c.sendMessage(protocol.Message{Result: result}, segments...)
		}
		if err == nil {
			os.Exit(0)
		}
		return err
	}))
}

// exitWithError prints message to standard error and exits. The viewer extracts the cause of a crash by searching for
// the prefix "fatal error:".
func exitWithError(message string) {
	fmt.Fprintln(os.Stderr, "fatal error:", message)
	os.Exit(2)
}
