// Package subprocess runs an image decoder in a child process. The viewer therefore does not load the decoder's library
// at start-up, and a decoder crash affects only one image.
//
// The child reads the file from standard input. Its standard output is the width and height as little-endian uint32
// values, followed by the rows of pixels. If the file is invalid, it writes the cause to standard error and exits with
// status 1.
package subprocess

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"orbitviewer/internal/base/libexec"
	"orbitviewer/internal/codec/pixels"
)

const (
	timeout              = 2 * time.Minute
	invalidInputExitCode = 1
)

// Decoder describes a decoder executable.
type Decoder struct {
	Executable string // the file name, without ".exe"
	Library    string // the library that the executable links, for error messages
}

// IsInstalled reports whether the executable exists.
func (d Decoder) IsInstalled() bool {
	_, err := libexec.FindExecutable(d.Executable, d.Library)
	return err == nil
}

// Decode passes data to the child, and calls readRows with the validated image size and the stream of rows.
func (d Decoder) Decode(data []byte, readRows func(width, height int, rows io.Reader) error) error {
	path, err := libexec.FindExecutable(d.Executable, d.Library)
	if err != nil {
		return err
	}
	ctx, kill := context.WithTimeout(context.Background(), timeout)
	defer kill()
	var messages strings.Builder
	command := exec.CommandContext(ctx, path)
	command.Stdin, command.Stderr, command.Env = bytes.NewReader(data), &messages, append(os.Environ(), "GOTRACEBACK=none")
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return fmt.Errorf("starting %s: %w", d.Executable, err)
	}
	if err = readImage(output, readRows); !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		kill()
		_ = command.Wait() // the exit status is irrelevant once readImage has returned without an EOF error
		return err
	}
	_ = command.Wait() // the exit status is read from command.ProcessState below
	if ctx.Err() != nil {
		return fmt.Errorf("%s did not finish within the timeout of %v", d.Library, timeout)
	}
	return d.newExitError(command.ProcessState, messages.String())
}

func readImage(output io.Reader, readRows func(width, height int, rows io.Reader) error) error {
	var size [2]uint32
	if err := binary.Read(output, binary.LittleEndian, &size); err != nil {
		return err
	}
	if err := pixels.CheckSize(int(size[0]), int(size[1])); err != nil {
		return err
	}
	return readRows(int(size[0]), int(size[1]), output)
}

// newExitError returns the error for a child that exited before writing the last row. messages is its standard error
// output.
func (d Decoder) newExitError(state *os.ProcessState, messages string) error {
	if cause := regexp.MustCompile(`(error while loading shared libraries|Library not loaded):.*`).FindString(messages); cause != "" {
		return fmt.Errorf("%s failed to start: %s; %s", d.Executable, cause, libexec.FormatInstallHint(d.Library))
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(messages), "\n")
	cause := fmt.Sprintf("%.400s", strings.ToValidUTF8(cmp.Or(firstLine, state.String()), "\ufffd"))
	if state.ExitCode() == invalidInputExitCode {
		return errors.New(cause)
	}
	return fmt.Errorf("%s crashed while reading the file (%s); the file may be corrupt", d.Library, cause)
}
