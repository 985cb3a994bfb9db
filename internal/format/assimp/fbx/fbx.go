// Package fbx reads the animation and the default morph weights of an FBX 7 file. Assimp does not preserve this data.
// It reduces cubic and Euler curves to their keys, and resets the components that have no curve. It also merges nodes
// with equal names, and discards default weights.
package fbx

import (
	"bytes"
	"slices"

	"orbitviewer/internal/scene"
)

// Document is the result of File.Read.
type Document struct {
	Clips   []Clip
	Weights []Weight
}

// NodeID identifies a node. Occurrence is the number of earlier nodes with the same Name, in depth-first order.
type NodeID struct {
	Name       string
	Occurrence int
}

// Weight is the default weight of a blend shape channel of a node's mesh.
type Weight struct {
	Node    NodeID
	Channel string
	Value   float64
}

// object is a child of the Objects record.
type object struct {
	record
	class, name string
	sources     []connection // the connections whose destination is this object, in file order
}

// connection links a source object to a property of a destination object. If property is "", it links the source to the
// destination object itself.
type connection struct {
	*object
	property string
}

// listSources returns the connections to o from objects of the given class.
func (o *object) listSources(class string) []connection {
	return slices.DeleteFunc(slices.Clone(o.sources), func(c connection) bool { return c.class != class })
}

// node is a Model object.
type node struct {
	*object
	id       NodeID
	channels []*object // the blend shape channels of its geometries
}

// File contains the objects of an FBX file.
type File struct {
	Application string // the authoring application, or ""

	root    *object
	objects []*object
}

// Prepare indexes the objects in data. It also overwrites the names of the AnimationStack records in data, so that
// Assimp skips them; Assimp has no option to skip animations. It returns no error: Assimp parses the same data, and
// reports malformed content.
func Prepare(data []byte) *File {
	f := &File{root: new(object)}
	for entry := range openRoot(data).findChild("FBXHeaderExtension").findChild("SceneInfo").findChild("Properties70").iterateChildren() {
		if values := entry.parseValues(); values[0].text == "Original|ApplicationName" {
			f.Application = values[4].text
		}
	}
	if bytes.Contains(data, []byte("AnimationCurveNode")) || bytes.Contains(data, []byte("BlendShapeChannel")) {
		f.root, f.objects = readObjects(openRoot(data))
	}
	for _, o := range f.objects {
		if o.class == "AnimationStack" {
			o.record.name[0] = '_'
		}
	}
	return f
}

// Read returns the animation clips and the default morph weights. It may run concurrently with Assimp's import of the
// same data.
func (f *File) Read(report *scene.Report) *Document {
	document := new(Document)
	nodes := listNodes(f.root)
	for _, n := range nodes {
		for _, channel := range n.channels {
			document.Weights = append(document.Weights, Weight{n.id, channel.name, readDefaultWeight(channel)})
		}
	}
	document.Clips = readClips(f.objects, nodes, report)
	return document
}

// readObjects returns the root node, which has ID 0, and the objects in file order.
func readObjects(file record) (root *object, objects []*object) {
	root = new(object)
	objectsByID := map[int64]*object{0: root}
	for section := range file.iterateChildren() {
		switch string(section.name) {
		case "Objects":
			for r := range section.iterateChildren() {
				values := r.parseValues()
				objects = append(objects, &object{record: r, class: string(r.name), name: getObjectName(values[1].text)})
				objectsByID[values[0].integer] = objects[len(objects)-1]
			}
		case "Connections":
			for r := range section.iterateChildren() {
				values := r.parseValues()
				if source, destination := objectsByID[values[1].integer], objectsByID[values[2].integer]; source != nil && destination != nil {
					destination.sources = append(destination.sources, connection{source, values[3].text})
				}
			}
		}
	}
	return root, objects
}

// listNodes returns the descendants of root in depth-first order, which matches Assimp's hierarchy.
func listNodes(root *object) (nodes []node) {
	occurrenceCounts, isVisited := map[string]int{}, map[*object]bool{}
	for stack := []*object{root}; len(stack) > 0; {
		o := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; isVisited[o] {
			continue
		}
		if isVisited[o] = true; o != root {
			nodes = append(nodes, node{o, NodeID{o.name, occurrenceCounts[o.name]}, listChannels(o)})
			occurrenceCounts[o.name]++
		}
		for _, child := range slices.Backward(o.listSources("Model")) {
			if child.property == "" {
				stack = append(stack, child.object)
			}
		}
	}
	return nodes
}

func listChannels(model *object) (channels []*object) {
	for _, geometry := range model.listSources("Geometry") {
		for _, deformer := range geometry.listSources("Deformer") {
			for _, channel := range deformer.listSources("Deformer") {
				if channel.parseValues()[2].text == "BlendShapeChannel" {
					channels = append(channels, channel.object)
				}
			}
		}
	}
	return channels
}

// readDefaultWeight returns the DeformPercent of a blend shape channel as a fraction.
func readDefaultWeight(channel *object) float64 {
	return channel.findChild("DeformPercent").parseValues()[0].number / 100
}
