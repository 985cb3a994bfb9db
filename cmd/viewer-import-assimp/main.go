// Command viewer-import-assimp converts FBX, COLLADA and 3DS files for the viewer. It runs as a child process of the
// viewer.
package main

import (
	"orbitviewer/internal/format/assimp"
	"orbitviewer/internal/format/external/child"
)

func main() { child.Run(assimp.Read) }
