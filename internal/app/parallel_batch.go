package app

import (
	"bytes"
	"cmp"
	"runtime"
	"sync"

	"orbitviewer/internal/app/export"
	"orbitviewer/internal/config"
	"orbitviewer/internal/platform/headless"
)

// parallelBatch renders the files of a batch on several OpenGL contexts. A software rasteriser compiles shaders and transforms
// vertices on the calling thread, so one context cannot use all cores.
//
// The main worker has the full memory limit. Each secondary worker has a fraction of it, and requeues any file that it cannot
// load completely, so that the main worker retries it. Images are written and messages are printed in the order of the files.
type parallelBatch struct {
	modelNames []string // by file index
	streams    Streams

	mutex           sync.Mutex
	nextIndex       int                  // the first file that no worker has started
	requeuedIndices []int                // the files that secondary workers have requeued for the main worker
	results         map[int]*batchResult // by file index; buffered until all earlier files are committed
	committedCount  int                  // a file is committed once its image is written and its messages are printed
	hasFailed       bool
	usageError      error // ends the batch
}

// batchResult is the outcome of rendering one file.
type batchResult struct {
	log        bytes.Buffer
	hasFailed  bool // --strict has found a warning
	outputPath string
	writeImage func() error // nil if err is set, or if the image went to standard output
	err        error
}

// planSecondaryWorkers returns the number of secondary workers for a batch of fileCount files, and the memory limit of each.
func (a *application) planSecondaryWorkers(c *config.Config, fileCount int) (workerCount int, memoryLimitBytes int64) {
	const (
		maxWorkerCount, minFilesPerWorker = 3, 4
		maxPixelCount                     = 1 << 20 // for larger images, rasterisation already uses all cores
		memoryLimitDivisor                = 8       // the secondary workers share 1/memoryLimitDivisor of the memory limit
		minMemoryLimitBytes               = 128 << 20
	)
	// Two features require sequential rendering. The panels use ImGui's single global context, and KeepCamera reuses the first
	// file's camera for the other files.
	hasIndependentImages := !a.panels.isRequested() && !c.KeepCamera
	hasSmallImages := !export.IsAnimationRequested(&c.Settings) && c.Width*c.Height <= maxPixelCount
	if !headless.SupportsThreads || !a.graphics.device.IsSoftware || !hasIndependentImages || !hasSmallImages {
		return 0, 0
	}
	totalBytes := c.GetLimits().MemoryBytes / memoryLimitDivisor
	workerCount = max(min(maxWorkerCount, runtime.GOMAXPROCS(0)-1, fileCount/minFilesPerWorker-1, int(totalBytes/minMemoryLimitBytes)), 0)
	return workerCount, totalBytes / int64(max(workerCount, 1))
}

// runParallelBatch writes an image of each file of c. The receiver is the main worker, and must be loading the first file.
func (a *application) runParallelBatch(c *config.Config, modelNames []string, secondaryCount int, secondaryLimitBytes int64) error {
	batch := &parallelBatch{modelNames: modelNames, streams: a.streams, nextIndex: 1, results: map[int]*batchResult{}}
	var secondaryWorkers sync.WaitGroup
	startSignal := make(chan struct{})
	for range secondaryCount {
		index, _ := batch.takeFileIndex(false)
		worker := &application{
			streams: a.streams, host: a.host, signals: a.signals, reservedByteCount: c.GetLimits().MemoryBytes - secondaryLimitBytes,
		}
		// Opening a context assigns the global OpenGL function pointers, so no other worker may be running meanwhile.
		openErrors := make(chan error)
		secondaryWorkers.Go(func() {
			runtime.LockOSThread()
			err := worker.initializeComponents(c, a.exporter.Guard, index, nil)
			if err == nil {
				err = worker.openHeadlessContext()
			}
			if openErrors <- err; err == nil {
				<-startSignal
				batch.runWorker(worker, index, false)
			}
		})
		if <-openErrors != nil {
			batch.requeueFile(index)
		}
	}
	close(startSignal)
	batch.runWorker(a, 0, true)
	secondaryWorkers.Wait()
	if index, found := batch.takeFileIndex(true); found {
		a.workspace.StartLoad(index)
		batch.runWorker(a, index, true)
	}
	a.workspace.Messages.HasFailed = batch.hasFailed
	return cmp.Or(batch.usageError, getRunError(&a.workspace.Messages))
}

// runWorker processes files until none is left. worker must be loading the file at index.
func (b *parallelBatch) runWorker(worker *application, index int, isMain bool) {
	w := worker.workspace
	for found := true; found; {
		result := new(batchResult)
		worker.streams.Err, worker.exporter.DeferWrite = &result.log, func(write func() error) { result.writeImage = write }
		w.Messages.Log, w.Messages.HasFailed = worker.streams.logMessage, false
		if result.err = worker.waitForBatchFile(b.modelNames[index]); !isMain && (result.err != nil || w.GetPrimary().IsPossiblyIncomplete()) {
			b.requeueFile(index)
		} else {
			if result.err == nil {
				result.err = worker.exporter.WriteOutput()
			}
			result.hasFailed, result.outputPath = w.Messages.HasFailed, worker.exporter.ExpandPath(w.GetSettings().OutputPath)
			b.commitResult(index, result)
		}
		if index, found = b.takeFileIndex(isMain); found {
			w.StartLoad(index)
		}
	}
}

// takeFileIndex removes a file from the queue. Only the main worker receives requeued files.
func (b *parallelBatch) takeFileIndex(isMain bool) (index int, found bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case b.usageError != nil:
		return 0, false
	case isMain && len(b.requeuedIndices) > 0:
		index, b.requeuedIndices = b.requeuedIndices[0], b.requeuedIndices[1:]
		return index, true
	case b.nextIndex == len(b.modelNames):
		return 0, false
	}
	b.nextIndex++
	return b.nextIndex - 1, true
}

func (b *parallelBatch) requeueFile(index int) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.requeuedIndices = append(b.requeuedIndices, index)
}

// commitResult records the result of the file at index. It then commits the buffered results in file order, up to the first
// file that has no result yet: it prints their messages and writes their images.
func (b *parallelBatch) commitResult(index int, result *batchResult) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for b.results[index] = result; b.results[b.committedCount] != nil && b.usageError == nil; b.committedCount++ {
		next := b.results[b.committedCount]
		delete(b.results, b.committedCount)
		if b.streams.Err.Write(next.log.Bytes()); config.IsUsageError(next.err) {
			b.usageError = next.err
			return
		}
		if next.writeImage != nil {
			next.err = next.writeImage()
		}
		b.hasFailed = b.hasFailed || next.hasFailed || next.err != nil
		b.streams.logBatchResult(b.committedCount, len(b.modelNames), next.outputPath, next.err)
	}
}
