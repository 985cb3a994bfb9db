package subprocess

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
)

// RunChild implements the main function of a decoder executable. decode receives the file from standard input, and must
// call WriteSize and then write the pixel rows to output. If decode fails, RunChild prints the error and exits.
func RunChild(decode func(data []byte, output io.Writer) error) {
	data, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = decode(data, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(invalidInputExitCode)
	}
}

// WriteSize writes the size of the image, in pixels.
func WriteSize(output io.Writer, width, height int) error {
	return binary.Write(output, binary.LittleEndian, [2]uint32{uint32(width), uint32(height)})
}
