// Package asset resolves USD asset paths to layer and image files, including files inside USDZ packages.
package asset

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/crate"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/usda"
)

// maxPackageDepth limits how deeply a layer may be nested in archives. Both USDZ packages and zip archives count.
const maxPackageDepth = 6

// Layer is a parsed layer, with the location from which its asset paths are resolved.
type Layer struct {
	*layer.Layer
	Name       string // file name, for messages
	IsPackaged bool

	resolver  *Resolver
	src       *source.Source // the source that contains the file: the model's source or a package's source
	directory string         // directory of the file, relative to the main file of src
}

// Resolver opens each file of a model once. It is safe for concurrent use.
type Resolver struct {
	src    *source.Source
	budget *layer.Budget

	mutex          sync.Mutex
	layers         map[source.File]func() (*Layer, error)
	layersByPath   map[anchoredPath]func() (*Layer, error)
	packageSources []*source.Source
	layerBytes     int64
}

type anchoredPath struct {
	src                  *source.Source
	directory, assetPath string
}

// NewResolver returns a resolver for the files of src.
func NewResolver(src *source.Source, budget *layer.Budget) *Resolver {
	return &Resolver{
		src: src, budget: budget, layers: map[source.File]func() (*Layer, error){}, layersByPath: map[anchoredPath]func() (*Layer, error){},
	}
}

// OpenRootLayer returns the layer of the main file.
func (r *Resolver) OpenRootLayer() (*Layer, error) {
	return r.loadLayer(r.src, r.src.GetMainFile(), ".")
}

// GetLayerByteCount returns the total size of the layers that were read.
func (r *Resolver) GetLayerByteCount() int64 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.layerBytes
}

// CollectDiagnostics copies the diagnostics of the packages to the model's report. It must not run concurrently with
// any method that opens a file.
func (r *Resolver) CollectDiagnostics() {
	for _, packageSource := range r.packageSources {
		for _, diagnostic := range packageSource.GetReport().ListDiagnostics() {
			r.src.GetReport().Add(diagnostic.Kind, diagnostic.Location, diagnostic.Message)
		}
	}
}

// loadOnce calls load at most once per key, and caches the result in results. Concurrent callers with the same key
// block until load returns.
func loadOnce[K comparable](r *Resolver, results map[K]func() (*Layer, error), key K, load func() (*Layer, error)) (*Layer, error) {
	r.mutex.Lock()
	getResult := results[key]
	if getResult == nil {
		getResult = sync.OnceValues(load)
		results[key] = getResult
	}
	r.mutex.Unlock()
	return getResult()
}

func (r *Resolver) loadLayer(src *source.Source, file source.File, directory string) (*Layer, error) {
	return loadOnce(r, r.layers, file, func() (*Layer, error) {
		header, err := source.ReadHeader(file, 2)
		if err != nil {
			return nil, err
		}
		if bytes.Equal(header, []byte("PK")) {
			return r.loadPackage(src, file)
		}
		parsed, err := r.parseFile(file)
		if err != nil {
			return nil, err
		}
		l := &Layer{Layer: parsed, Name: source.DecodeName(file.Name()), IsPackaged: src != r.src, resolver: r, src: src, directory: directory}
		return l, l.recordReferences()
	})
}

func (r *Resolver) parseFile(file source.File) (*layer.Layer, error) {
	const chunkBytes = 4 << 20
	if err := r.budget.Reserve(file.Size(), "layers"); err != nil {
		return nil, err
	}
	r.mutex.Lock()
	r.layerBytes += file.Size()
	r.mutex.Unlock()
	data := memory.Allocate[byte](int(file.Size()))
	if err := parallel.TryEach(r.budget.GetContext(), (len(data)+chunkBytes-1)/chunkBytes, func(i int) error {
		_, err := file.ReadAt(data[i*chunkBytes:min(len(data), (i+1)*chunkBytes)], int64(i*chunkBytes))
		return err
	}); err != nil {
		return nil, err
	}
	if crate.Detect(data) {
		return crate.Parse(data, r.budget)
	}
	return usda.Parse(data, r.budget)
}

// loadPackage returns the default layer of a USDZ package. By the USDZ specification, that layer is the first entry.
// General-purpose zip tools may store another file first, so loadPackage uses the first entry with a layer extension.
func (r *Resolver) loadPackage(src *source.Source, file source.File) (*Layer, error) {
	if src.GetArchiveDepth() >= maxPackageDepth {
		return nil, fmt.Errorf("archive nesting depth exceeds the limit of %d", maxPackageDepth)
	}
	archive, err := src.OpenArchiveFile(file)
	if err != nil {
		return nil, err
	}
	for _, name := range archive.ListNamesInStoredOrder() {
		if !IsLayerPath(name) {
			continue
		}
		packageSource, err := src.OpenArchiveEntry(archive, name)
		if err != nil {
			return nil, err
		}
		r.mutex.Lock()
		r.packageSources = append(r.packageSources, packageSource)
		r.mutex.Unlock()
		defaultLayer, err := r.loadLayer(packageSource, packageSource.GetMainFile(), ".")
		if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		return defaultLayer, nil
	}
	return nil, errors.New("the package contains no USD layer")
}

// IsLayerPath reports whether name has the extension of a layer or a package.
func IsLayerPath(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".usd", ".usda", ".usdc", ".usdz":
		return true
	}
	return false
}
