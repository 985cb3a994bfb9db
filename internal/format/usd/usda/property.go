package usda

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
)

// parseProperty parses the declaration that starts with word, and appends it to p.properties.
func (p *parser) parseProperty(edit layer.ListEdit, word string) {
	for word == "custom" || word == "uniform" || word == "varying" || word == "config" {
		word = p.readWord()
	}
	valueType := p.parseType(word)
	property := layer.Property{Name: p.readWord()}
	p.reserveBytes(2 * unsafe.Sizeof(property)) // one copy in p.properties and one in the spec
	field := ""
	if p.consumeByte('.') {
		field = p.readWord()
	}
	if p.consumeByte('=') {
		switch {
		case field == "connect" || field == "" && word == "rel":
			property.Targets = new(layer.ListOp[layer.Path])
			parseListOp(p, property.Targets, edit, p.parsePath)
		case field == "":
			property.Default = p.parseValue(valueType)
		case field == "timeSamples":
			property.Samples = p.parseSamples(valueType)
		default:
			property.Metadata.HasSpline = field == "spline"
			p.skipValue()
		}
	}
	p.parseMetadata(func(_ layer.ListEdit, key string) { p.parsePropertyField(&property.Metadata, key) })
	p.properties = append(p.properties, property)
}

// parseType returns the type called name, and consumes the brackets of an array type.
func (p *parser) parseType(name string) layer.Type {
	valueType := layer.Type{Kind: layer.Number, Width: 1}
	switch name {
	case "bool", "uchar", "int", "uint", "int64", "uint64", "half", "float", "double", "timecode":
	case "string", "token":
		valueType.Kind = layer.Text
	case "asset":
		valueType.Kind = layer.Asset
	case "quath", "quatf", "quatd":
		valueType.Kind, valueType.Width = layer.Quaternion, 4
	default: // a name such as float3, texCoord2f or matrix4d includes its dimension
		if i := strings.IndexAny(name, "234"); i < 0 {
			valueType.Kind = layer.Unsupported
		} else if valueType.Width = name[i] - '0'; name[:i] == "matrix" || name[:i] == "frame" {
			valueType.Width *= valueType.Width
		}
	}
	if valueType.IsArray = p.consumeByte('['); valueType.IsArray {
		p.expectByte(']')
	}
	return valueType
}

// parseValue advances past a value of valueType without decoding it, and returns a Value that refers to its byte range.
func (p *parser) parseValue(valueType layer.Type) layer.Value {
	first := p.peekByte()
	start := p.offset
	switch {
	case p.consumeWord("None"):
		return layer.Value{Type: layer.Type{Kind: layer.Blocked}}
	case p.consumeWord("AnimationBlock"):
		return layer.Value{}
	case p.consumeWord("edit"): // a sparse edit of the array from a weaker layer
		valueType.Kind = layer.Unsupported
		p.skipValue()
	case valueType.IsNumeric() && first == '[':
		p.skipNumbers(']')
	case valueType.IsNumeric() && first == '(' && valueType.Width <= 4 && !p.isNestedTuple():
		p.skipNumbers(')')
	case valueType.Kind == layer.Asset && first == '@':
		p.layer.AssetPaths = append(p.layer.AssetPaths, p.readAssetPath())
	default:
		p.skipValue()
	}
	return layer.Value{Decoder: p.decoder, Location: packRange(start, p.offset), Type: valueType}
}

// isNestedTuple reports whether the opening parenthesis at p.offset is followed by another, as in a matrix.
func (p *parser) isNestedTuple() bool {
	lookahead := scanner{data: p.data, offset: p.offset + 1}
	return lookahead.peekByte() == '('
}

func (p *parser) parseSamples(valueType layer.Type) (samples []layer.Sample) {
	for p.expectByte('{'); p.hasNextItem('}'); p.consumeByte(',') {
		sample := layer.Sample{Time: p.readNumber()}
		if !layer.IsFinite(sample.Time) {
			p.reportSyntaxError("time code %g is not finite", sample.Time)
		}
		p.expectByte(':')
		sample.Value = p.parseValue(valueType)
		p.reserveBytes(2 * unsafe.Sizeof(sample)) // doubled for the unused capacity that append allocates
		samples = append(samples, sample)
	}
	slices.SortStableFunc(samples, func(a, b layer.Sample) int { return cmp.Compare(a.Time, b.Time) })
	return samples
}

// mergeDeclarations sorts properties in place, and merges the entries with equal names. The text format declares the
// default value, the time samples and the connections of one property in separate statements.
func mergeDeclarations(properties []layer.Property) []layer.Property {
	layer.SortProperties(properties)
	merged := properties[:min(1, len(properties))]
	for i := 1; i < len(properties); i++ {
		last, next := &merged[len(merged)-1], &properties[i]
		if last.Name != next.Name {
			merged = append(merged, *next)
			continue
		}
		last.Default, last.Metadata = cmp.Or(next.Default, last.Default), last.Metadata.Merge(next.Metadata)
		if next.Samples != nil {
			last.Samples = next.Samples
		}
		if last.Targets == nil {
			last.Targets = next.Targets
		} else if next.Targets != nil {
			last.Targets.IsExplicit = last.Targets.IsExplicit || next.Targets.IsExplicit
			last.Targets.Items = append(last.Targets.Items, next.Targets.Items...)
		}
	}
	return merged
}
