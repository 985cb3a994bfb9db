//go:build occt78

package occt

// #cgo LDFLAGS: -lTKDESTEP -lTKDEIGES
import "C"
