// Command viewer-import-cad converts STEP and IGES files for the viewer. It runs as a child process of the viewer.
package main

import (
	"orbitviewer/internal/format/cad/convert"
	"orbitviewer/internal/format/external/child"
)

func main() {
	child.Run(convert.Read)
}
