package external

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/format/source"
)

func TestTruncatedPayloadReleasesReservation(t *testing.T) {
	var fromChild bytes.Buffer
	if err := protocol.WriteMessage(&fromChild, protocol.Message{Result: new(protocol.Result)}, []byte("payload")); err != nil {
		t.Fatal(err)
	}
	fromChild.Truncate(fromChild.Len() - 1)
	src := source.NewFromBytes(t.Context(), "model", []byte("content"), source.Limits{})
	_, _, err := newSession(src, io.Discard, &fromChild).serveRequests(nil)
	if !errors.Is(err, io.ErrUnexpectedEOF) || src.GetReservedBytes() != 0 {
		t.Errorf("error %v and %d reserved bytes, expected io.ErrUnexpectedEOF and 0", err, src.GetReservedBytes())
	}
}
