// Gendocs writes the options page, the manual page, the shell completions and the desktop integration files from the
// option and importer tables.
package main

import (
	"embed"
	"flag"
	"html"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/config"
	"orbitviewer/internal/format"
)

//go:generate go run . -page ../../../docs/options.md

//go:embed templates
var templates embed.FS

var manualAndCompletionFiles = []string{"viewer.1", "viewer.bash", "viewer.zsh", "viewer.fish"}

var packagingFiles = []string{"mime.xml", "desktop.in", "thumbnailer.in"}

func main() {
	pagePath := flag.String("page", "", "write the Markdown page to this `file`")
	directory := flag.String("installed", "", "write the manual page, completions and desktop files into this `directory`")
	version := flag.String("version", "", "the version that the manual page states")
	flag.Parse()
	if *pagePath != "" {
		writeTemplate(*pagePath, "options.md", *version)
	}
	if *directory != "" {
		for _, name := range slices.Concat(manualAndCompletionFiles, packagingFiles) {
			writeTemplate(filepath.Join(*directory, name), name, *version)
		}
	}
}

func writeTemplate(path, name, version string) {
	text, err := renderTemplate(name, version)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type section struct {
	Name    config.Group
	Options []*config.Option
}

// templateData is the input of every template.
type templateData struct {
	Version, Synopsis, Summary, Gestures string
	Examples                             []config.Example
	Options                              []*config.Option
	Sections                             []section
	Bindings                             []config.KeyBinding
	Importers                            []format.Importer
	Extensions, PanoramaExtensions       []string
}

func renderTemplate(name, version string) (string, error) {
	defaults := config.NewDefaultSettings()
	data := templateData{
		Version: version, Synopsis: config.Synopsis, Summary: config.FormatSummary(format.ListNames()), Gestures: config.Gestures,
		Examples: config.ListExamples(), Bindings: defaults.ListKeyBindings(),
		Importers: format.ListImporters(), Extensions: format.ListExtensions(), PanoramaExtensions: imagefile.ListPanoramaExtensions(),
	}
	for _, option := range config.ListOptions() {
		if len(data.Sections) == 0 || data.Sections[len(data.Sections)-1].Name != option.Group {
			data.Sections = append(data.Sections, section{Name: option.Group})
		}
		lastSection := &data.Sections[len(data.Sections)-1]
		data.Options, lastSection.Options = append(data.Options, &option), append(lastSection.Options, &option)
	}
	parsed, err := template.New(name).Funcs(template.FuncMap{
		"escapeCell":  strings.NewReplacer("|", `\|`).Replace,
		"escapeRoff":  strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace,
		"escapeZsh":   strings.NewReplacer("'", `'\''`, "[", `\[`, "]", `\]`, ":", `\:`).Replace,
		"escapeFish":  strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace,
		"join":        strings.Join,
		"escapeMagic": func(value string) string { return html.EscapeString(strings.Trim(strconv.QuoteToASCII(value), `"`)) },
		"isSwitch":    func(option *config.Option) bool { return option.Kind == config.Bool },
		"isFile":      func(option *config.Option) bool { return option.Kind == config.File },
		"isDirectory": func(option *config.Option) bool { return option.Kind == config.Directory },
	}).ParseFS(templates, "templates/"+name)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, data)
	return out.String(), err
}
