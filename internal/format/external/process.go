package external

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"orbitviewer/internal/base/libexec"
	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/format/source"
)

// runChild runs the executable at path, and returns its result. len(glb) bytes remain reserved in src, and the caller
// must release them.
func (i Importer) runChild(path string, src *source.Source) (result *protocol.Result, glb []byte, err error) {
	ctx, kill := context.WithCancelCause(src.GetContext())
	defer kill(nil)
	command, output := exec.CommandContext(ctx, path, protocol.VersionArgument), new(crashLog)
	command.Stdout, command.Stderr, command.WaitDelay = output, output, time.Second
	toChild, fromChild, err := startProcess(command)
	if err != nil {
		return nil, nil, cmp.Or(context.Cause(ctx), fmt.Errorf("starting %s: %w", i.Executable, err))
	}
	defer fromChild.Close()
	s := newSession(src, toChild, fromChild)
	go func() { kill(s.watchdog.waitForTimeout(ctx, &i)) }()

	result, glb, err = s.serveRequests(i.Options)
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		go command.Wait() // reap the child in the background, after the deferred kill terminates it
		return result, glb, err
	}
	_ = command.Wait() // the exit status is read from ProcessState below
	if ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	}
	cause := cmp.Or(output.cause, command.ProcessState.String())
	if !s.hasStarted {
		return nil, nil, fmt.Errorf("%s failed to start: %s; %s", i.Executable, cause, libexec.FormatInstallHint(i.Library))
	}
	return nil, nil, fmt.Errorf("%s crashed while reading the file (%s); the file may be corrupt", i.Library, cause)
}

func startProcess(command *exec.Cmd) (toChild io.WriteCloser, fromChild *os.File, err error) {
	fromChild, childOutput, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer childOutput.Close()
	descriptor, err := inheritPipe(command, childOutput)
	if err == nil {
		command.Args = append(command.Args, fmt.Sprint(descriptor))
		toChild, err = command.StdinPipe()
	}
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, nil, errors.Join(err, fromChild.Close())
	}
	enlargePipe(toChild)
	enlargePipe(fromChild)
	return toChild, fromChild, nil
}

// crashLog scans the child's standard output and error for the first line in which the Go runtime, the dynamic linker or
// package child reports a fatal error. It discards everything else.
type crashLog struct {
	partialLine []byte
	cause       string
}

func (l *crashLog) Write(p []byte) (int, error) {
	const maxLineBytes = 300
	for part := range bytes.Lines(p) {
		l.partialLine = append(l.partialLine, part[:min(len(part), maxLineBytes-len(l.partialLine))]...)
		if !bytes.HasSuffix(part, []byte("\n")) {
			break
		}
		line := strings.ToValidUTF8(strings.TrimSpace(string(l.partialLine)), "\ufffd")
		if l.partialLine = l.partialLine[:0]; l.cause == "" && isCrashCause(line) {
			l.cause = line
		}
	}
	return len(p), nil
}

func isCrashCause(line string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	return slices.ContainsFunc([]string{"SIG", "Exception 0x", "fatal error:", "panic:", "dyld"}, hasPrefix) ||
		strings.Contains(line, "error while loading shared libraries")
}
