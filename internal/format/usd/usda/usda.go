// Package usda parses USD's text format. It locates numeric values without converting them, so the syntax of a number
// is checked only if the value is used.
package usda

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unsafe"

	"orbitviewer/internal/format/text"
	"orbitviewer/internal/format/usd/layer"
)

// Signature is the prefix that identifies a text layer.
const Signature = "#usda"

// Detect reports whether header is the start of a text layer.
func Detect(header []byte) bool { return bytes.HasPrefix(text.ToUTF8(header), []byte(Signature)) }

type parser struct {
	scanner
	budget  *layer.Budget
	decoder *decoder
	layer   *layer.Layer

	primNames  []string         // names of the enclosing prims
	depth      int              // nesting depth of prims and variants
	properties []layer.Property // a stack of the properties of the enclosing prims
}

// Parse parses data as a text layer. The layer references data, so the caller must not modify data afterwards.
func Parse(data []byte, budget *layer.Budget) (*layer.Layer, error) {
	data = text.ToUTF8(data)
	if !Detect(data) {
		return nil, errors.New(`the file starts with neither "#usda" nor "PXR-USDC"`)
	}
	p := &parser{
		scanner: scanner{data: data}, budget: budget, decoder: &decoder{data, budget},
		layer: &layer.Layer{Format: "USD text", Metadata: map[string]layer.Value{}},
	}
	p.parseMetadata(p.parseLayerField)
	for p.peekByte(); p.offset < len(data); p.peekByte() {
		p.parseStatement(&p.layer.Root)
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.layer, nil
}

func (p *parser) reserveBytes(byteCount uintptr) {
	p.recordError(p.budget.Reserve(int64(byteCount), "parsed layers"))
}

var specifiers = [...]string{layer.Def: "def", layer.Over: "over", layer.Class: "class"}

var listEdits = [...]string{layer.Add: "add", layer.Prepend: "prepend", layer.Append: "append", layer.Delete: "delete", layer.Reorder: "reorder"}

// readListEditAndWord reads a word, and the optional list edit keyword (such as "prepend") before it.
func (p *parser) readListEditAndWord() (layer.ListEdit, string) {
	word := p.readWord()
	if edit := slices.Index(listEdits[:], word); edit > 0 && isWordByte(p.peekByte()) {
		return layer.ListEdit(edit), p.readWord()
	}
	return layer.Explicit, word
}

func (p *parser) parseStatement(parent *layer.PrimSpec) {
	edit, word := p.readListEditAndWord()
	switch specifier := slices.Index(specifiers[:], word); {
	case specifier >= 0:
		parent.Children = append(parent.Children, p.parsePrim(layer.Specifier(specifier)))
	case word == "variantSet":
		p.parseVariantSet(parent)
	case edit == layer.Reorder && p.consumeByte('='): // reordering of nameChildren, properties or rootPrims is ignored
		p.skipValue()
	case p.depth == 0:
		p.reportSyntaxError("expected def, over or class, found %.20q", word)
	default:
		p.parseProperty(edit, word)
	}
}

func (p *parser) parsePrim(specifier layer.Specifier) *layer.PrimSpec {
	spec := &layer.PrimSpec{Specifier: specifier}
	if !isQuote(p.peekByte()) {
		start := p.offset
		for p.readWord(); p.hasPrefix("."); p.readWord() {
			p.offset++
		}
		spec.TypeName = p.getText(start, p.offset)
	}
	if spec.Name = p.readString(); spec.Name == "" || strings.ContainsAny(spec.Name, "/.") {
		p.reportSyntaxError("%.40q is not a valid prim name", spec.Name)
	}
	p.primNames = append(p.primNames, spec.Name)
	p.parseBody(spec)
	p.primNames = p.primNames[:len(p.primNames)-1]
	return spec
}

func (p *parser) parseVariantSet(owner *layer.PrimSpec) {
	setName := p.readString()
	p.expectByte('=')
	for p.expectByte('{'); p.hasNextItem('}'); {
		variant := &layer.PrimSpec{Specifier: layer.Over}
		owner.AddVariant(layer.Selection{SetName: setName, VariantName: p.readString()}, variant)
		p.parseBody(variant)
	}
}

// parseBody parses the metadata and the contents of a prim or a variant.
func (p *parser) parseBody(spec *layer.PrimSpec) {
	if p.depth++; p.depth > layer.MaxDepth {
		p.reportSyntaxError("nesting depth exceeds the limit of %d", layer.MaxDepth)
	}
	p.reserveBytes(unsafe.Sizeof(*spec))
	p.parseMetadata(func(edit layer.ListEdit, key string) { p.parsePrimField(spec, edit, key) })
	firstIndex := len(p.properties)
	for p.expectByte('{'); p.hasNextItem('}'); {
		p.parseStatement(spec)
	}
	spec.Properties = slices.Clone(mergeDeclarations(p.properties[firstIndex:]))
	p.properties = p.properties[:firstIndex]
	p.depth--
}

// parsePath reads a path, and resolves it against the enclosing prim.
func (p *parser) parsePath() layer.Path {
	authoredPath := p.readPath()
	var anchor layer.Path
	if authoredPath != "" && authoredPath[0] != '/' {
		anchor = layer.Path("/" + strings.Join(p.primNames, "/"))
		p.reserveBytes(uintptr(len(anchor)))
	}
	return layer.ResolvePath(anchor, authoredPath)
}

// parseList calls parseItem once per list item. It accepts a list in square brackets, a single item without brackets,
// and None, which is the empty list.
func (p *parser) parseList(parseItem func()) {
	const itemBytes = 128 // approximate size of a ListItem[Reference], including unused slice capacity
	if p.consumeWord("None") {
		return
	}
	if !p.consumeByte('[') {
		parseItem()
		return
	}
	for ; p.hasNextItem(']'); p.consumeByte(',') {
		p.reserveBytes(itemBytes)
		parseItem()
	}
}

func parseListOp[T comparable](p *parser, op *layer.ListOp[T], edit layer.ListEdit, parseItem func() T) {
	op.AddItems(edit)
	p.parseList(func() { op.AddItems(edit, parseItem()) })
}
