// Package assimptest builds FBX, COLLADA and 3DS files for tests.
package assimptest

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
)

// Record is an FBX record.
type Record struct {
	Name string
	// Values are of type string, ObjectName, int, int64, float64 or []byte. A record may instead have one array: a slice of
	// int32, int64, float32 or float64.
	Values   []any
	Children []*Record
}

// ObjectName is the class and name of an object. Each encoding joins the two into one string, in its own syntax.
type ObjectName struct{ Class, Name string }

// NewRecord returns a record without children.
func NewRecord(name string, values ...any) *Record { return &Record{Name: name, Values: values} }

// AddChildren appends children to r, and returns r.
func (r *Record) AddChildren(children ...*Record) *Record {
	r.Children = append(r.Children, children...)
	return r
}

// Properties maps property names to an int, an int64 (a time in ticks), a float64, a string or a [3]float64.
type Properties map[string]any

// ToRecord returns a Properties70 record.
func (p Properties) ToRecord() *Record {
	record := NewRecord("Properties70").AddChildren(NewRecord("P", "Placeholder", "int", "", "", 0))
	for name, value := range p {
		values := []any{name, "double", "", "A", value}
		switch value := value.(type) {
		case int:
			values[1] = "int"
		case int64:
			values[1] = "KTime"
		case string:
			values[1] = "KString"
		case [3]float64:
			values = []any{name, "Vector3D", "", "A", value[0], value[1], value[2]}
		}
		record.AddChildren(NewRecord("P", values...))
	}
	return record
}

// FBX builds an FBX 7.4 file. Objects are identified by the IDs that its methods return; the root node is 0.
type FBX struct {
	Creator              string
	Settings             Properties
	objects, connections []*Record
}

// NewFBX returns an empty scene in centimetres, with Y up.
func NewFBX() *FBX { return &FBX{Creator: "test", Settings: Properties{"UnitScaleFactor": 1.0}} }

// AddObject adds an object and returns its ID. It connects the object to parent, unless parent is negative.
func (f *FBX) AddObject(parent int64, class, name, subclass string, children ...*Record) int64 {
	id := int64(len(f.objects) + 1)
	nameClass := cmp.Or(map[string]string{"AnimationStack": "AnimStack", "Deformer": "SubDeformer"}[class], class)
	f.objects = append(f.objects, NewRecord(class, id, ObjectName{nameClass, name}, subclass).AddChildren(NewRecord("Version", 100)).AddChildren(children...))
	if parent >= 0 {
		f.ConnectObjects(id, parent, "")
	}
	return id
}

// ConnectObjects connects source to a property of destination, or to destination itself if property is "".
func (f *FBX) ConnectObjects(source, destination int64, property string) {
	record := NewRecord("C", "OO", source, destination)
	if property != "" {
		record = NewRecord("C", "OP", source, destination, property)
	}
	f.connections = append(f.connections, record)
}

// AddNode adds a Model object.
func (f *FBX) AddNode(parent int64, name string, properties Properties) int64 {
	return f.AddObject(parent, "Model", name, "Mesh", properties.ToRecord())
}

// AddMesh adds a geometry to node. In indices, the last index of each polygon must be bitwise complemented.
func (f *FBX) AddMesh(node int64, positions []float64, indices []int32, layerElements ...*Record) int64 {
	layer := NewRecord("Layer", 0)
	for _, element := range layerElements {
		layer.AddChildren(NewRecord("LayerElement").AddChildren(NewRecord("Type", element.Name), NewRecord("TypedIndex", 0)))
	}
	children := append([]*Record{NewRecord("Vertices", positions), NewRecord("PolygonVertexIndex", indices)}, layerElements...)
	if layerElements != nil {
		children = append(children, layer)
	}
	return f.AddObject(node, "Geometry", "mesh", "Mesh", children...)
}

// NewLayerElement returns a vertex or polygon attribute of a geometry. For example, NewLayerElement("UV",
// "ByPolygonVertex", "UV", values...) returns one UV per polygon corner.
func NewLayerElement[T float64 | int32](kind, mapping, arrayName string, values ...T) *Record {
	reference := "Direct"
	if kind == "Material" {
		reference = "IndexToDirect"
	}
	return NewRecord("LayerElement"+kind, 0).AddChildren(
		NewRecord("MappingInformationType", mapping), NewRecord("ReferenceInformationType", reference), NewRecord(arrayName, values))
}

// AddMaterial adds a material to node.
func (f *FBX) AddMaterial(node int64, name string, properties Properties) int64 {
	return f.AddObject(node, "Material", name, "", NewRecord("ShadingModel", "phong"), properties.ToRecord())
}

// AddTexture binds the image at path to a property of material. The image is embedded if content is not nil.
func (f *FBX) AddTexture(material int64, property, path string, content []byte, properties Properties) {
	texture := f.AddObject(-1, "Texture", property, "", NewRecord("RelativeFilename", path), properties.ToRecord())
	if f.ConnectObjects(texture, material, property); content != nil {
		f.AddObject(texture, "Video", property, "Clip", NewRecord("RelativeFilename", path), NewRecord("Content", content))
	}
}

// ToTicks converts seconds to FBX ticks. One second is 46,186,158,000 ticks.
func ToTicks(seconds float64) int64 { return int64(seconds * 46186158000) }

// AddClip adds an animation stack with one layer, and returns the layer's ID.
func (f *FBX) AddClip(name string, startSeconds, endSeconds float64) int64 {
	stack := f.AddObject(-1, "AnimationStack", name, "", Properties{"LocalStart": ToTicks(startSeconds), "LocalStop": ToTicks(endSeconds)}.ToRecord())
	return f.AddObject(stack, "AnimationLayer", "base", "")
}

// Values of Curve.Flags.
const (
	Constant = 0x2
	Linear   = 0x4
	Cubic    = 0x8
)

// Curve animates one component of a property, such as "d|X". Flags and Slope apply to every key.
type Curve struct {
	Component string
	Seconds   []float64
	Values    []float32
	Flags     int32
	Slope     float32 // the outgoing slope of each key; the incoming slope is 0
}

// AddCurves animates a property of target in layer.
func (f *FBX) AddCurves(layer, target int64, property string, curves ...Curve) {
	curveNode := f.AddObject(layer, "AnimationCurveNode", property, "")
	f.ConnectObjects(curveNode, target, property)
	for _, c := range curves {
		var ticks []int64
		for _, seconds := range c.Seconds {
			ticks = append(ticks, ToTicks(seconds))
		}
		f.ConnectObjects(f.AddObject(-1, "AnimationCurve", "", "", NewRecord("KeyTime", ticks), NewRecord("KeyValueFloat", c.Values),
			NewRecord("KeyAttrFlags", []int32{c.Flags}), NewRecord("KeyAttrDataFloat", []float32{c.Slope, 0, 0, 0}),
			NewRecord("KeyAttrRefCount", []int32{int32(len(ticks))})), curveNode, c.Component)
	}
}

// fbxVersion is FBX 7.4, the last version whose binary record headers have 32-bit fields.
const fbxVersion = 7400

func (f *FBX) listSections() []*Record {
	return []*Record{
		NewRecord("FBXHeaderExtension").AddChildren(NewRecord("FBXVersion", fbxVersion), NewRecord("Creator", f.Creator)),
		NewRecord("GlobalSettings").AddChildren(f.Settings.ToRecord()),
		NewRecord("Objects").AddChildren(f.objects...), NewRecord("Connections").AddChildren(f.connections...),
	}
}

// EncodeText returns an ASCII file.
func (f *FBX) EncodeText() string {
	var text strings.Builder
	text.WriteString("; FBX 7.4.0 project file {\n")
	for _, section := range f.listSections() {
		section.writeText(&text)
	}
	return text.String()
}

func (r *Record) writeText(text *strings.Builder) {
	var tokens []string
	for _, value := range r.Values {
		if floats, isFloat32 := value.([]float32); isFloat32 && r.Name == "KeyAttrDataFloat" {
			value = []int32{int32(math.Float32bits(floats[0])), 0, 0, 0}
		}
		switch value := value.(type) {
		case string:
			tokens = append(tokens, `"`+value+`"`)
		case ObjectName:
			tokens = append(tokens, `"`+value.Class+"::"+value.Name+`"`)
		case []byte:
			tokens = append(tokens, `"`+base64.StdEncoding.EncodeToString(value)+`"`)
		case int, int64, float64:
			tokens = append(tokens, fmt.Sprint(value))
		default:
			numbers := strings.Fields(strings.Trim(fmt.Sprint(value), "[]"))
			tokens = append(tokens, fmt.Sprintf("*%d {\na: %s\n}", len(numbers), strings.Join(numbers, ",")))
		}
	}
	if text.WriteString(r.Name + ": " + strings.Join(tokens, ", ")); r.Children != nil {
		text.WriteString(" {\n")
		for _, child := range r.Children {
			child.writeText(text)
		}
		text.WriteString("}")
	}
	text.WriteString("\n")
}

// recordHeaderBytes is the size of a binary record's header, excluding the name. An all-zero header terminates a list
// of records.
const recordHeaderBytes = 13

// EncodeBinary returns a binary file with compressed arrays.
func (f *FBX) EncodeBinary() string {
	data := appendNumbers([]byte("Kaydara FBX Binary  \x00\x1a\x00"), uint32(fbxVersion))
	for _, section := range f.listSections() {
		data = section.appendBinary(data)
	}
	return string(append(data, make([]byte, recordHeaderBytes)...))
}

func appendNumbers(data []byte, values ...any) []byte {
	for _, value := range values {
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return data
}

func (r *Record) appendBinary(data []byte) []byte {
	var values []byte
	for _, value := range r.Values {
		values = appendBinaryValue(values, value)
	}
	start := len(data)
	data = appendNumbers(data, uint32(0), uint32(len(r.Values)), uint32(len(values)), uint8(len(r.Name)), []byte(r.Name), values)
	for _, child := range r.Children {
		data = child.appendBinary(data)
	}
	if r.Children != nil {
		data = append(data, make([]byte, recordHeaderBytes)...)
	}
	binary.LittleEndian.PutUint32(data[start:], uint32(len(data)))
	return data
}

func appendBinaryValue(data []byte, value any) []byte {
	switch value := value.(type) {
	case ObjectName:
		return appendBinaryValue(data, value.Name+"\x00\x01"+value.Class)
	case string:
		return appendNumbers(append(data, 'S'), uint32(len(value)), []byte(value))
	case []byte:
		return appendNumbers(append(data, 'R'), uint32(len(value)), value)
	case int:
		return appendNumbers(append(data, 'I'), int32(value))
	case int64:
		return appendNumbers(append(data, 'L'), value)
	case float64:
		return appendNumbers(append(data, 'D'), value)
	}
	var compressed bytes.Buffer
	compressor := zlib.NewWriter(&compressed)
	compressor.Write(appendNumbers(nil, value))
	compressor.Close()
	code := map[string]byte{"[]int32": 'i', "[]int64": 'l', "[]float32": 'f', "[]float64": 'd'}[fmt.Sprintf("%T", value)]
	return appendNumbers(append(data, code), uint32(reflect.ValueOf(value).Len()), uint32(1), uint32(compressed.Len()), compressed.Bytes())
}
