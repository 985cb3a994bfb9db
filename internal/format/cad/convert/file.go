package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"orbitviewer/internal/format/cad"
	"orbitviewer/internal/format/cad/occt"
	"orbitviewer/internal/format/cad/part21"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// file is the main file of the import, or a file that an assembly references.
type file struct {
	*occt.Document
	path string // relative to the main file's directory
	root *part  // nil while the file or its references are being read
	err  error

	children         map[occt.ShapeID][]*occt.Occurrence
	occurrenceCounts map[occt.ShapeID]int
	attributes       map[occt.Target]attributes
	parts            map[occt.ShapeID]*part
	externalParts    []externalPart
}

// externalPart is a part whose content is in another file.
type externalPart struct {
	*part
	candidates []string // the strings in the referring file that may be the path of the external file

	file source.File // nil if no candidate could be opened
	path string
}

// readFile returns the root part of a file, with its references resolved. It reads each file once.
func (c *converter) readFile(sourceFile source.File, filePath string) (*part, error) {
	if f := c.files[sourceFile]; f != nil {
		if f.root == nil && f.err == nil {
			return nil, errors.New("the file references itself, directly or through other files")
		}
		return f.root, f.err
	}
	if len(c.files) == cad.MaxFileCount {
		return nil, fmt.Errorf("the file count exceeds the limit of %d", cad.MaxFileCount)
	}
	f := &file{path: filePath}
	c.files[sourceFile] = f
	if f.Document, f.err = c.parseFile(sourceFile, c.getLocation(f)); f.err != nil {
		return nil, f.err
	}
	if f.FailureCount > 0 {
		c.Report.Add(scene.InvalidData, c.getLocation(f), fmt.Sprintf("skipped entities that could not be converted (count %d), such as %s", f.FailureCount, f.FirstFailure))
	}
	f.indexDocument()
	root := c.buildPart(f, 0, occt.Group, 0)
	c.readExternalParts(f)
	if len(root.children) == 1 && root.bodies == nil && root.children[0].isTrivial() {
		root = root.children[0].part
	}
	root.name = cmp.Or(root.name, source.DecodeName(strings.TrimSuffix(sourceFile.Name(), path.Ext(sourceFile.Name()))))
	f.root = root
	return root, nil
}

// getLocation returns the Location of a diagnostic about f, which is "" for the main file.
func (c *converter) getLocation(f *file) string {
	if f == c.files[c.src.GetMainFile()] {
		return ""
	}
	return source.DecodeName(f.path)
}

func (c *converter) parseFile(sourceFile source.File, location string) (*occt.Document, error) {
	text, err := cad.ReadText(c.src, sourceFile)
	if err != nil {
		return nil, err
	}
	defer c.src.Release(int64(len(text)))
	isMainFile, progress := sourceFile == c.src.GetMainFile(), c.progress.createReadProgress(sourceFile.Size(), c.pendingBytes)
	if cad.DetectIGES(text) || isMainFile && c.Format == cad.IGES {
		return parseIGES(text, progress)
	}
	if !cad.DetectSTEP(text[:min(len(text), 1<<16)]) {
		return nil, errors.New("not a STEP file: it does not start with ISO-10303-21, or its schema is IFC")
	}
	if isMainFile {
		c.addHeaderMetadata(part21.ParseHeader(text))
	} else {
		c.ByteCounts.Geometry += sourceFile.Size()
	}
	return c.parseSTEP(text, location, progress)
}

func (c *converter) parseSTEP(text []byte, location string, progress occt.Progress) (*occt.Document, error) {
	byteCount := part21.EstimateBytes(text)
	if err := c.src.Reserve(byteCount, "STEP records"); err != nil {
		return nil, err
	}
	defer c.src.Release(byteCount)
	records, err := part21.Parse(text)
	if err != nil {
		return nil, err
	}
	if records.SkippedCount > 0 {
		c.Report.Add(scene.InvalidData, location, fmt.Sprintf("skipped malformed records (count %d), first at %v", records.SkippedCount, records.FirstError))
	}
	c.hasTessellatedShapes = c.hasTessellatedShapes || bytes.Contains(text, []byte("TESSELLATED_SHAPE_REPRESENTATION"))
	return occt.ReadSTEP(records, progress)
}

// terminatePattern matches the Terminate section of an IGES file, which lists the record counts of the other sections.
var terminatePattern = regexp.MustCompile(`S[ \d]{7}G[ \d]{7}D[ \d]{7}P[ \d]{7}`)

func parseIGES(text []byte, progress occt.Progress) (*occt.Document, error) {
	document, err := occt.ReadIGES(text, progress)
	switch {
	case err == nil && len(document.Occurrences) > 0: // Open CASCADE accepts some files that DetectIGES rejects
	case !cad.DetectIGES(text):
		return nil, errors.New("not an IGES file in the fixed-length ASCII form: the first record has no section letter in column 73")
	case !terminatePattern.Match(text[max(0, len(text)-4096):]):
		return nil, errors.New("the file is truncated: the Terminate section is missing")
	}
	return document, err
}

func (c *converter) addHeaderMetadata(header part21.Header) {
	c.AddMetadata("schema", source.DecodeName(header.Schema))
	c.AddMetadata("generator", source.DecodeName(header.Generator))
	c.AddMetadata("author", source.DecodeName(header.Author))
	c.AddMetadata("organisation", source.DecodeName(header.Organization))
	c.AddMetadata("date", source.DecodeName(header.Timestamp))
}

// readExternalParts reads the files that f references. It opens all of them first, so that their progress weights can
// be proportional to their sizes.
func (c *converter) readExternalParts(f *file) {
	newFiles := map[source.File]bool{}
	for i := range f.externalParts {
		external := &f.externalParts[i]
		if c.openExternalPart(f, external); external.file != nil && c.files[external.file] == nil && !newFiles[external.file] {
			newFiles[external.file] = true
			c.pendingBytes += external.file.Size()
		}
	}
	for _, external := range f.externalParts {
		if external.file == nil {
			continue
		}
		if newFiles[external.file] {
			delete(newFiles, external.file)
			c.pendingBytes -= external.file.Size()
		}
		if root, err := c.readFile(external.file, external.path); err != nil {
			c.Report.Add(scene.InvalidData, c.getLocation(f), fmt.Sprintf("external reference %q: %v", source.DecodeName(external.path), err))
		} else {
			external.externalRoot = root
		}
	}
}

// openExternalPart sets external.file to the first candidate path that can be opened. If no candidate can be opened, it
// adds a diagnostic with the error of the first candidate that has a file extension.
func (c *converter) openExternalPart(f *file, external *externalPart) {
	var reportedErr error
	for _, candidate := range external.candidates {
		var err error
		external.path = cad.ResolveReference(f.path, candidate)
		if external.file, err = c.src.OpenData(external.path); err == nil {
			return
		}
		if reportedErr == nil && path.Ext(candidate) != "" {
			reportedErr = err
		}
	}
	if reportedErr != nil {
		c.ReportMissingFile("external reference", reportedErr)
	}
}
