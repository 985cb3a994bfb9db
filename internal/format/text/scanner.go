package text

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// maxChunkDiagnosticCount limits the distinct diagnostic messages that a Scanner records.
const maxChunkDiagnosticCount = 16

// Scanner reads tokens and numbers from a chunk of text. Only SkipLine and SeekToken advance to the next
// line, except that Peek and the token readers skip a line continuation. A copy of a Scanner is an independent position in the same chunk.
type Scanner struct {
	data        []byte // ends with a sentinel line feed, which terminates every scanning loop
	offset      int
	diagnostics []lineDiagnostic
}

// HasLine reports whether unread input remains.
func (s *Scanner) HasLine() bool { return s.offset < len(s.data)-1 }

// SkipLine advances to the start of the next line. Like ReadRemainder, it ignores line continuations, because a comment or a
// Windows path may end with a backslash.
func (s *Scanner) SkipLine() {
	if s.data[s.offset] != '\n' {
		s.offset += bytes.IndexByte(s.data[s.offset:], '\n')
	}
	s.offset = min(s.offset+1, len(s.data)-1)
}

// SeekToken skips whitespace and line endings, and reports whether a token follows.
func (s *Scanner) SeekToken() bool {
	data, offset := s.data, s.offset
	for offset < len(data) && data[offset] <= ' ' {
		offset++
	}
	s.offset = min(offset, len(data)-1)
	return offset < len(data)
}

// GetRemainingByteCount returns the size of the unread input.
func (s *Scanner) GetRemainingByteCount() int { return len(s.data) - 1 - s.offset }

// IsOnUnterminatedLine reports whether the chunk ends within the current line.
func (s *Scanner) IsOnUnterminatedLine() bool {
	return bytes.IndexByte(s.data[s.offset:], '\n') == s.GetRemainingByteCount()
}

// Peek skips whitespace and returns the next byte without consuming it. At the end of a line it returns a line feed.
func (s *Scanner) Peek() byte {
	b := s.data[s.offset]
	if b == ' ' {
		s.offset++
		b = s.data[s.offset]
	}
	if b > ' ' && b != '\\' || b == '\n' {
		return b
	}
	return s.skipWhitespace()
}

func (s *Scanner) skipWhitespace() byte {
	for {
		switch b := s.data[s.offset]; {
		case b <= ' ' && b != '\n':
			s.offset++
		case b == '\\' && s.getContinuationLength(s.offset) > 0:
			s.offset = min(s.offset+s.getContinuationLength(s.offset), len(s.data)-1)
		default:
			return b
		}
	}
}

// getContinuationLength returns the length of the line continuation (backslash and line ending) at offset, or 0 if
// there is none.
func (s *Scanner) getContinuationLength(offset int) int {
	for _, continuation := range [...]string{"\\\n", "\\\r\n"} {
		if bytes.HasPrefix(s.data[offset:], []byte(continuation)) {
			return len(continuation)
		}
	}
	return 0
}

// IsAtLineEnd reports whether only whitespace or a comment remains on the line.
func (s *Scanner) IsAtLineEnd() bool {
	b := s.Peek()
	return b == '\n' || b == '#'
}

// ReadToken returns the next whitespace-delimited token, which is empty at the end of the line. The result aliases the
// chunk buffer.
func (s *Scanner) ReadToken() []byte {
	s.Peek()
	data, start := s.data, s.offset
	end := start
	for data[end] > ' ' {
		end++
	}
	if end > start && data[end-1] == '\\' && s.getContinuationLength(end-1) > 0 {
		end--
	}
	s.offset = end
	return data[start:end]
}

// ReadKeyword is like ReadToken, but converts ASCII letters to lower case in the chunk buffer.
func (s *Scanner) ReadKeyword() []byte {
	token := s.ReadToken()
	for i, b := range token {
		if b-'A' <= 'Z'-'A' {
			token[i] = b + 'a' - 'A'
		}
	}
	return token
}

// ReadRemainder returns the rest of the line, without leading and trailing whitespace.
func (s *Scanner) ReadRemainder() string {
	s.Peek()
	start := s.offset
	s.offset += bytes.IndexByte(s.data[start:], '\n')
	return string(bytes.TrimSpace(s.data[start:s.offset]))
}

// ConsumeByte consumes the next byte if it equals b, without skipping whitespace. b must not be a line feed.
func (s *Scanner) ConsumeByte(b byte) bool {
	if s.data[s.offset] != b {
		return false
	}
	s.offset++
	return true
}

// ReadInt reads a decimal integer, without skipping whitespace.
func (s *Scanner) ReadInt() (n int, ok bool) {
	const maxDigitCount = 18
	data, offset := s.data, s.offset
	sign := data[offset]
	if sign == '-' || sign == '+' {
		offset++
	}
	start := offset
	for digit := data[offset] - '0'; digit <= 9; digit = data[offset] - '0' {
		n = n*10 + int(digit)
		offset++
	}
	if uint(offset-start-1) >= maxDigitCount { // no digits, or more than maxDigitCount
		return 0, false
	}
	s.offset = offset
	if sign == '-' {
		n = -n
	}
	return n, true
}

// ReadFloat reads a token as a number, which may be infinite or NaN.
func (s *Scanner) ReadFloat() (float64, error) {
	s.Peek()
	if value, length := ParseFloatPrefix(s.data[s.offset:]); length > 0 && s.data[s.offset+length] <= ' ' {
		s.offset += length
		return value, nil
	}
	return s.readFloatSlow()
}

// ReadVector reads three numbers.
func (s *Scanner) ReadVector() (v mgl64.Vec3, err error) {
	for axis := 0; axis < len(v) && err == nil; axis++ {
		v[axis], err = s.ReadFloat()
	}
	return v, err
}

// nonFinitePattern matches the lower-case NaN and infinity spellings of C runtimes that strconv rejects, such as -nan(ind) and
// 1.#qnan. Microsoft's runtime rounds the letters as if they were digits, which gives 1.#j and 1.#io.
var nonFinitePattern = regexp.MustCompile(`^[+-]?(nan|1\.#([qs]n|in[df]|[iq]o|[jr]$))`)

// readFloatSlow parses the tokens that ParseFloatPrefix does not consume entirely, such as "1,5" (a decimal comma) and
// "1.5#comment".
func (s *Scanner) readFloatSlow() (float64, error) {
	if s.IsAtLineEnd() {
		return 0, errors.New("unexpected end of line, expected a number")
	}
	original := string(s.ReadToken())
	token := strings.ToLower(original)
	if nonFinitePattern.MatchString(token) {
		return math.NaN(), nil
	}
	token, _, _ = strings.Cut(token, "#")
	if strings.HasSuffix(token, ",") {
		return 0, fmt.Errorf("%.40q is not a number: separate numbers with spaces, not commas", original)
	}
	value, err := strconv.ParseFloat(strings.Replace(token, ",", ".", 1), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%.40q is not a number", original)
	}
	if strings.Contains(token, ",") {
		s.AddDiagnostic(scene.Repair, "read commas in numbers as decimal points")
	}
	if strings.Contains(original, "#") {
		s.ReadRemainder()
	}
	return value, nil
}

// AddDiagnostic records a diagnostic at the current line. Only the first occurrence of each message is reported.
func (s *Scanner) AddDiagnostic(kind scene.DiagnosticKind, message string) {
	for _, diagnostic := range s.diagnostics {
		if diagnostic.message == message {
			return
		}
	}
	if len(s.diagnostics) < maxChunkDiagnosticCount {
		s.diagnostics = append(s.diagnostics, lineDiagnostic{kind, s.countConsumedLines(), message})
	}
}

// GetLineNumber returns the 1-based current line number of a scanner from ScanHead.
func (s *Scanner) GetLineNumber() int { return s.countConsumedLines() + 1 }

func (s *Scanner) countConsumedLines() int { return bytes.Count(s.data[:s.offset], []byte("\n")) }
