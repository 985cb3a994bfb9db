// Package collada prepares a COLLADA document for Assimp. It rewrites the elements that Assimp rejects or misreads, and
// extracts the data that Assimp discards: names, morph controllers, embedded images, cameras and animation. It also
// parses static meshes.
package collada

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"html"
	"strconv"
	"strings"

	"orbitviewer/internal/scene"
)

// MorphTargetsNodeID is the ID of a node that Prepare adds so that Assimp loads the geometries of morph targets. The
// caller must not add this node to the model.
const MorphTargetsNodeID = "$morph-targets"

// Document is a prepared COLLADA file.
type Document struct {
	Text    []byte // the input for Assimp; it has no animations, cameras or morph controllers, and every node has an ID
	Version string
	Names   map[string]string // the names of nodes and geometries, keyed by ID
	Images  map[string][]byte // the embedded images, keyed by the file name that replaces them in Text
	Morphs  map[string]*Morph // keyed by the ID of the base geometry
	Clips   []Clip
	Cameras []Camera
	// Primitives contains the primitives of the static geometries, keyed by geometry ID. In Text, a placeholder
	// triangle replaces each of these primitives. The X coordinate of the triangle's vertices is the primitive's index.
	Primitives map[string][]*Primitive
	// FirstUVSet is the lowest value of the attribute "set" among the TEXCOORD inputs. Assimp stores that UV set at UV
	// index 0.
	FirstUVSet int
}

// Camera is an instance of a camera.
type Camera struct {
	NodeID string
	scene.Camera
}

// Morph is a morph controller.
type Morph struct {
	TargetIDs  []string  // the IDs of the target geometries
	Weights    []float64 // one weight per target
	IsRelative bool      // the targets contain displacements, not positions
}

type preparer struct {
	*Document
	*tree
	report  *scene.Report
	edits   []edit
	nodeIDs map[*element]string
	// morphIDsByWeights maps the <source> and <float_array> elements of a morph's weights to the morph's key in Morphs.
	morphIDsByWeights map[*element]string
}

// Prepare parses data, which must be UTF-8, and returns the rewritten text and the extracted content. It does not
// modify data.
func Prepare(data []byte, report *scene.Report) (*Document, error) {
	t, err := parseTree(data)
	if err != nil {
		return nil, err
	}
	if t.byName["COLLADA"] == nil {
		return nil, errors.New("the COLLADA element is missing")
	}
	p := &preparer{tree: t, report: report, nodeIDs: map[*element]string{}, morphIDsByWeights: map[*element]string{}, Document: &Document{
		Version: t.byName["COLLADA"][0].getAttribute("version"), Names: map[string]string{}, Images: map[string][]byte{}, Morphs: map[string]*Morph{},
		Primitives: map[string][]*Primitive{},
	}}
	p.collectNames()
	p.trimValues()
	p.extractImages()
	p.extractMorphs()
	p.extractGeometries()
	p.prepareSkins()
	p.extractCameras()
	p.setFirstUVSet()
	p.extractClips()
	p.Text = applyEdits(data, p.edits)
	return p.Document, nil
}

func (p *preparer) replaceElement(e *element, replacement string) {
	p.edits = append(p.edits, edit{e.start, e.end, replacement})
}

func (p *preparer) replaceAttribute(e *element, name, value string) {
	if start, end := e.findAttribute(name); start != 0 {
		p.edits = append(p.edits, edit{start, end, html.EscapeString(value)})
	} else {
		start = e.start + 1 + len(e.name)
		p.edits = append(p.edits, edit{start, start, fmt.Sprintf(` %s="%s"`, name, html.EscapeString(value))})
	}
}

// collectNames fills Names, and assigns an ID to each node that has none. Assimp identifies a node by one string,
// either its ID or its name, and matches joints by that string. Every node therefore needs an ID.
func (p *preparer) collectNames() {
	for i, node := range p.byName["node"] {
		id := node.getAttribute("id")
		name := cmp.Or(node.getAttribute("name"), id, node.getAttribute("sid"))
		if id == "" {
			id = "$node" + strconv.Itoa(i)
			p.replaceAttribute(node, "id", id)
		}
		p.Names[id], p.nodeIDs[node] = name, id
	}
	for _, geometry := range p.byName["geometry"] {
		if id, name := geometry.getAttribute("id"), geometry.getAttribute("name"); name != "" && p.byID[id] == geometry {
			p.Names[id] = name
		}
	}
}

// trimValues removes the whitespace around element values, because Assimp 5.2 misreads a value with such whitespace. It
// also appends an alpha of 1 to RGB colours, because Assimp requires four components.
func (p *preparer) trimValues() {
	for _, name := range []string{"color", "float", "init_from", "ref", "vcount", "v"} {
		for _, e := range p.byName[name] {
			if e.children != nil {
				continue
			}
			start, end := e.findContent()
			suffix := ""
			if name == "color" && len(bytes.Fields(e.getContent())) == 3 {
				suffix = " 1"
			}
			if start > e.contentStart || end < e.contentEnd || suffix != "" {
				p.edits = append(p.edits, edit{e.contentStart, start, ""}, edit{end, e.contentEnd, suffix})
			}
		}
	}
}

// extractImages decodes each embedded hexadecimal image (<data> in COLLADA 1.4, <hex> in 1.5) into Images, and replaces
// the data with a file name.
func (p *preparer) extractImages() {
	for i, image := range p.byName["image"] {
		data, template := image.findChild("data"), "<init_from>%s</init_from>"
		if data == nil {
			data, template = image.findChild("init_from").findChild("hex"), "<ref>%s</ref>"
		}
		if data != nil {
			name := fmt.Sprintf("embedded image %d", i)
			// Decoding stops at an invalid digit, and the image decoder reports the truncation.
			p.Images[name], _ = hex.AppendDecode(nil, bytes.Join(bytes.Fields(data.getContent()), nil))
			p.replaceElement(data, fmt.Sprintf(template, name))
		}
	}
}

// extractMorphs parses each morph controller into Morphs, and replaces each reference to the controller with a
// reference to its base geometry. Assimp fails on a morph whose mesh has several materials. It also fails if the
// morph's source attribute is a URL, which is the form that the specification requires.
func (p *preparer) extractMorphs() {
	var instances strings.Builder
	baseIDs := map[*element]string{}
	for _, controller := range p.byName["controller"] {
		morphElement := controller.findChild("morph")
		if morphElement == nil {
			continue
		}
		baseID, targets := p.resolveURL(morphElement, "source").getAttribute("id"), morphElement.findChild("targets")
		morph, weights := &Morph{IsRelative: morphElement.getAttribute("method") == "RELATIVE"}, p.findSource(targets, "MORPH_WEIGHT")
		morph.TargetIDs = strings.Fields(string(p.findSource(targets, "MORPH_TARGET").findChild("IDREF_array", "Name_array").getContent()))
		morph.Weights = make([]float64, len(morph.TargetIDs))
		copy(morph.Weights, weights.findChild("float_array").parseNumbers())
		for _, id := range morph.TargetIDs {
			fmt.Fprintf(&instances, `<instance_geometry url="#%s"/>`, html.EscapeString(id))
		}
		p.Morphs[baseID], baseIDs[controller] = morph, baseID
		p.morphIDsByWeights[weights], p.morphIDsByWeights[weights.findChild("float_array")] = baseID, baseID
		p.replaceElement(controller, "")
	}
	if delete(p.morphIDsByWeights, nil); len(baseIDs) == 0 {
		return
	}
	for _, reference := range [...]struct{ element, attribute string }{{"skin", "source"}, {"instance_controller", "url"}} {
		for _, e := range p.byName[reference.element] {
			if baseID, isMorph := baseIDs[p.resolveURL(e, reference.attribute)]; isMorph {
				p.replaceAttribute(e, reference.attribute, "#"+baseID)
			}
		}
	}
	if visualScenes := p.byName["instance_visual_scene"]; visualScenes != nil {
		if e := p.resolveURL(visualScenes[0], "url"); e != nil {
			p.edits = append(p.edits, edit{e.contentEnd, e.contentEnd, fmt.Sprintf(`<node id=%q>%s</node>`, MorphTargetsNodeID, &instances)})
		}
	}
}

func (p *preparer) setFirstUVSet() {
	isFirstInput := true
	for _, input := range p.byName["input"] {
		if input.getAttribute("semantic") == "TEXCOORD" {
			if set := input.getInteger("set"); isFirstInput || set < p.FirstUVSet {
				p.FirstUVSet, isFirstInput = set, false
			}
		}
	}
}
