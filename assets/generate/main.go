// Generate writes the sample model and the icons to the working directory.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"
)

func main() {
	checkError(os.WriteFile("armillary.glb", buildArmillary().encodeGLB(), 0o644))
	for _, size := range []int{64, 256} {
		checkError(os.WriteFile(fmt.Sprintf("icon-%d.png", size), encodePNG(renderIcon(size)), 0o644))
	}
}

func encodePNG(img image.Image) []byte {
	var out bytes.Buffer
	checkError((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, img))
	return out.Bytes()
}

func checkError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
