package command

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// maxLineByteCount limits the length of a script line. It is large because the JSON argument of the restore-view-state command
// lists every hidden node.
const maxLineByteCount = 16 << 20

// ScriptLine is one line of a script, or the read error that ended the script.
type ScriptLine struct {
	location, text string
	err            error
}

// ReadScript returns a channel of the lines of the file at path, or of stdin if path is "-". Each line is sent as soon as it is
// read, so another program can control the viewer through a pipe. The wake callback runs after each send.
func ReadScript(path string, stdin io.Reader, wake func()) (<-chan ScriptLine, error) {
	name, file := "standard input", io.NopCloser(stdin)
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		name, file = path, opened
	}
	lines := make(chan ScriptLine, 256)
	go func() {
		defer close(lines)
		defer file.Close()
		scanner := bufio.NewScanner(file)
		scanner.Split(newLineSplitter())
		scanner.Buffer(nil, maxLineByteCount)
		lineNumber := 1
		for ; scanner.Scan(); lineNumber++ {
			lines <- ScriptLine{location: fmt.Sprint(name, ": line ", lineNumber), text: strings.TrimPrefix(scanner.Text(), "\uFEFF")}
			wake()
		}
		if err := scanner.Err(); err != nil {
			if errors.Is(err, bufio.ErrTooLong) {
				err = fmt.Errorf("line %d exceeds the limit of %d MiB", lineNumber, maxLineByteCount>>20)
			}
			lines <- ScriptLine{location: name, err: err}
			wake()
		}
	}()
	return lines, nil
}

// Script iterates over the channel that ReadScript returns, and can store the lines so that the script can be replayed.
type Script struct {
	Source       <-chan ScriptLine
	IsReplayable bool // if set, received lines are stored, so that each iteration starts at the first line

	receivedLines []ScriptLine
}

// VisitLines yields the stored lines, and then the remaining lines of Source.
func (s *Script) VisitLines(yield func(ScriptLine) bool) {
	for _, line := range s.receivedLines {
		if !yield(line) {
			return
		}
	}
	for line := range s.Source {
		if s.IsReplayable {
			s.receivedLines = append(s.receivedLines, line)
		}
		if !yield(line) {
			return
		}
	}
}

// newLineSplitter returns a function that splits at LF, CR and CR LF. It returns a line as soon as it reads a CR, because
// waiting for a possible LF would block on a pipe.
func newLineSplitter() bufio.SplitFunc {
	isAfterCR := false
	return func(data []byte, isAtEOF bool) (advance int, line []byte, err error) {
		start := 0
		if isAfterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		if length := bytes.IndexAny(data[start:], "\r\n"); length >= 0 {
			end := start + length
			isAfterCR = data[end] == '\r'
			return end + 1, data[start:end], nil
		}
		if isAtEOF && len(data) > start {
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	}
}

// ExecuteScriptLine runs one script line. It prefixes any error with the script name and, except for a read error, the line
// number.
func (r Registry) ExecuteScriptLine(line ScriptLine) error {
	err := line.err
	if err == nil {
		err = r.ExecuteLine(line.text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", line.location, err)
	}
	return nil
}
