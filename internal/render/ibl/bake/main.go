// Command bake writes the studio environment and the BRDF lookup tables to baked.bin. Run it through go generate.
package main

import (
	"bytes"
	"log"
	"os"

	"orbitviewer/internal/render/ibl"
)

func main() {
	var baked bytes.Buffer
	if err := ibl.WriteBakedData(&baked); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("baked.bin", baked.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
