//go:build !occt78

package occt

// #cgo LDFLAGS: -lTKSTEP -lTKSTEPAttr -lTKSTEPBase -lTKIGES
import "C"
