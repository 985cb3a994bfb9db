package command

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
)

// PrintJSON writes result to output as one line of JSON.
func PrintJSON[T any](output io.Writer, result T) error {
	line, err := json.Marshal(result, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = fmt.Fprintf(output, "%s\n", line)
	}
	return err
}
