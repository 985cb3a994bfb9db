package obj

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// The approximate memory use of a materialDefinition and of a mapStatement, without their strings.
const definitionBytes, mapStatementBytes = 1024, 512

// materialLibrary contains the definitions of the materials that the model may use, from all its MTL files.
type materialLibrary struct {
	*reader
	isRequested     map[string]bool // the candidate names of the usemtl statements; if nil, every definition is stored
	definitions     []*materialDefinition
	byName, byAlias map[string]*materialDefinition // keyed by the whole newmtl argument, and by the argument without a comment
	isLoaded        map[source.File]bool
	isRecorded      map[string]bool // the map paths already passed to Source.RecordImageReference
	err             error           // the first memory limit or cancellation error, which ends the import
}

func (r *reader) newMaterialLibrary(isRequested map[string]bool) *materialLibrary {
	return &materialLibrary{
		reader: r, isRequested: isRequested, byName: map[string]*materialDefinition{}, byAlias: map[string]*materialDefinition{},
		isLoaded: map[source.File]bool{}, isRecorded: map[string]bool{},
	}
}

// loadLibraries loads the libraries in arguments, which has one element per mtllib statement. If arguments is nil, it
// loads the library with the same name as the model.
func (l *materialLibrary) loadLibraries(arguments []string) error {
	if arguments == nil {
		l.loadImplicitLibrary()
	}
	isVisited := map[string]bool{}
	for _, argument := range arguments {
		if !isVisited[argument] && l.err == nil {
			isVisited[argument] = true
			l.loadArgument(trimPathComment(argument))
			l.setError(l.src.GetContext().Err())
		}
	}
	return l.err
}

func (l *materialLibrary) setError(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *materialLibrary) loadImplicitLibrary() {
	for _, name := range [...]string{l.GetFileStem() + ".mtl", l.GetFileStem() + ".MTL", l.src.GetMainFile().Name() + ".mtl"} {
		if file, err := l.src.OpenSibling(name); err == nil {
			if err := l.loadFile(file, "."); err != nil {
				l.ReportMissingFile("material library", err)
			}
			return
		}
	}
}

// loadArgument loads the argument of an mtllib statement: one path, which may contain spaces, or several paths.
func (l *materialLibrary) loadArgument(argument string) {
	libraryPath := strings.Trim(argument, `"`)
	err := l.loadPath(libraryPath)
	if errors.Is(err, fs.ErrNotExist) {
		if names := strings.Fields(argument); len(names) > 1 && strings.EqualFold(path.Ext(names[0]), ".mtl") {
			for _, name := range names {
				l.loadArgument(name)
			}
			return
		}
		// If the OBJ and MTL files were renamed together, mtllib still has the old name.
		if defaultPath := l.GetFileStem() + ".mtl"; defaultPath != libraryPath && l.loadPath(defaultPath) == nil {
			l.Report.Add(scene.Repair, "", fmt.Sprintf("%q was found as %q", source.DecodeName(libraryPath), defaultPath))
			return
		}
	}
	if err != nil {
		l.ReportMissingFile("material library", err)
	}
}

func (l *materialLibrary) loadPath(libraryPath string) error {
	file, err := l.src.OpenData(libraryPath)
	if err != nil {
		return err
	}
	return l.loadFile(file, path.Dir(strings.ReplaceAll(libraryPath, `\`, "/")))
}

// loadFile parses a library. directory is the base of its relative paths.
func (l *materialLibrary) loadFile(file source.File, directory string) error {
	if l.isLoaded[file] {
		return nil
	}
	l.isLoaded[file] = true
	document, err := text.Open(l.src, file)
	if err != nil {
		return err
	}
	document.Label = source.DecodeName(file.Name()) + " "
	if _, err := document.Split(); err != nil {
		return err
	}
	var current *materialDefinition
	return document.ScanInOrder(func(scanner *text.Scanner) {
		for ; scanner.HasLine() && l.err == nil; scanner.SkipLine() {
			if scanner.Peek() == '#' {
				l.exporter.addComment(scanner.ReadRemainder())
			} else if keyword := string(scanner.ReadKeyword()); keyword == "newmtl" {
				current = l.defineMaterial(scanner.ReadRemainder())
			} else if isMapKeyword(keyword) && !scanner.IsAtLineEnd() {
				l.addMap(current, keyword, scanner.ReadRemainder(), directory)
			} else if current != nil && current.parseNumbers(keyword, scanner) != nil {
				scanner.AddDiagnostic(scene.Violation, fmt.Sprintf("ignored %s: its value is not a number", keyword))
			}
		}
	})
}

// defineMaterial adds a definition for the argument of a newmtl statement and returns it. It returns nil if isRequested
// excludes the name, or if the name is already defined.
func (l *materialLibrary) defineMaterial(argument string) *materialDefinition {
	names, isRequested := listNameCandidates(source.DecodeName(argument)), l.isRequested == nil
	for _, name := range names {
		isRequested = isRequested || l.isRequested[name]
	}
	if !isRequested || l.byName[names[0]] != nil {
		return nil
	}
	l.setError(l.src.Reserve(int64(definitionBytes+len(names[0])), "materials"))
	d := &materialDefinition{name: trimNameComment(names[0]), numbers: map[string][3]float64{}}
	l.definitions, l.byName[names[0]] = append(l.definitions, d), d
	for _, alias := range names[1:] {
		if l.byAlias[alias] == nil {
			l.byAlias[alias] = d
		}
	}
	return d
}

// addMap passes the image path of a map statement to Source.RecordImageReference. It also adds the statement to d
// unless d is nil.
func (l *materialLibrary) addMap(d *materialDefinition, keyword, argument, directory string) {
	statement := parseMapStatement(argument, directory)
	byteCount := int64(mapStatementBytes + len(keyword) + len(argument) + len(directory))
	if !l.isRecorded[statement.path] {
		l.isRecorded[statement.path] = true
		l.setError(l.src.Reserve(byteCount, "materials"))
		l.setError(l.src.RecordImageReference(statement.path))
	}
	if d != nil && statement.path != "" {
		if l.setError(l.src.Reserve(byteCount, "materials")); d.maps == nil {
			d.maps = map[string]*mapStatement{}
		}
		d.maps[keyword] = statement
	}
}

// findDefinition returns the material that the argument of a usemtl statement selects, or nil.
func (l *materialLibrary) findDefinition(argument string) *materialDefinition {
	for _, name := range listNameCandidates(source.DecodeName(argument)) {
		if d := cmp.Or(l.byName[name], l.byAlias[name]); d != nil && name != "" {
			return d
		}
	}
	return nil
}
