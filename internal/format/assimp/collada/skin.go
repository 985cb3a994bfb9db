package collada

import (
	"html"
	"slices"
	"strings"
)

// prepareSkins adds an identity bind_shape_matrix to each skin that has none, because the default in Assimp 5.2 is the
// zero matrix. It also replaces the scoped IDs (SIDs) of joints with IDs, because Assimp searches for a SID in the
// whole scene instead of in the instance's skeleton.
func (p *preparer) prepareSkins() {
	for _, skin := range p.byName["skin"] {
		if skin.findChild("bind_shape_matrix") == nil {
			p.edits = append(p.edits, edit{skin.contentStart, skin.contentStart, "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>"})
		}
	}
	for _, instance := range p.byName["instance_controller"] {
		skin := p.resolveURL(instance, "url").findChild("skin")
		array := p.findSource(skin.findChild("joints"), "JOINT").findChild("Name_array")
		if array == nil {
			continue
		}
		names, nodeIDs := strings.Fields(string(array.getContent())), p.listSkeletonIDs(instance)
		for i, name := range names {
			if id := nodeIDs[html.UnescapeString(name)]; id != "" && !strings.ContainsAny(id, whitespace) {
				names[i] = html.EscapeString(id)
			}
		}
		// If several instances share the skin, applyEdits applies only the edit of the first instance.
		p.edits = append(p.edits, edit{array.contentStart, array.contentEnd, strings.Join(names, " ")})
	}
}

// listSkeletonIDs returns the IDs of the nodes in the skeletons of an instance_controller element, keyed by SID.
func (p *preparer) listSkeletonIDs(instance *element) map[string]string {
	ids := map[string]string{}
	var queue []*element
	for skeleton := range instance.iterateChildren("skeleton") {
		queue = append(queue, p.byID[strings.TrimPrefix(string(skeleton.getContent()), "#")])
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if sid := queue[0].getAttribute("sid"); ids[sid] == "" {
			ids[sid] = p.nodeIDs[queue[0]]
		}
		queue = slices.AppendSeq(queue, queue[0].iterateChildren("node"))
	}
	return ids
}
