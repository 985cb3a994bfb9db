// Heals a transferred shape so that it can be meshed: STEP and IGES omit the seams and parametric curves that the
// mesher requires.
#include "body.h"

#include <BRepAdaptor_Surface.hxx>
#include <BRepBndLib.hxx>
#include <BRepBuilderAPI_Copy.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <Geom_Plane.hxx>
#include <ShapeBuild_ReShape.hxx>
#include <ShapeFix_Edge.hxx>
#include <ShapeFix_Face.hxx>
#include <ShapeFix_Shape.hxx>
#include <ShapeFix_Solid.hxx>
#include <ShapeFix_Wire.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

namespace {

// applyFullHealing applies the default healing of Open CASCADE's readers, and returns the healed shape.
TopoDS_Shape applyFullHealing(const Body &, ShapeFix_Shape &fixer, const Message_ProgressRange &range) {
	fixer.FixSolidTool()->CreateOpenSolidMode() = false;
	fixer.Perform(range);
	return fixer.Shape();
}

// applyMinimalHealing assumes a valid shape, and adds only the seams and parametric curves that the formats omit.
// Planar faces need neither.
TopoDS_Shape applyMinimalHealing(const Body &body, ShapeFix_Shape &fixer, const Message_ProgressRange &range) {
	const TopoDS_Shape &shape = body.shape;
	Handle(ShapeFix_Face) faceFixer = fixer.FixFaceTool();
	faceFixer->SetContext(fixer.Context());
	faceFixer->FixIntersectingWiresMode() = faceFixer->FixLoopWiresMode() = 0;
	Handle(ShapeFix_Wire) wireFixer = faceFixer->FixWireTool();
	wireFixer->FixSelfIntersectionMode() = wireFixer->FixNotchedEdgesMode() = 0;
	wireFixer->ModifyTopologyMode() = shape.ShapeType() == TopAbs_FACE;
	Message_ProgressScope scope(range, nullptr, double(body.faces.size()));
	for (TopExp_Explorer faces(shape, TopAbs_FACE); faces.More(); faces.Next(), scope.Next()) {
		TopLoc_Location location;
		const Handle(Geom_Surface) &surface = BRep_Tool::Surface(TopoDS::Face(faces.Current()), location);
		if (shape.ShapeType() != TopAbs_FACE && surface->IsKind(STANDARD_TYPE(Geom_Plane))) continue;
		faceFixer->Init(TopoDS::Face(faces.Current()));
		faceFixer->Perform();
	}
	TopoDS_Shape healed = fixer.Context()->Apply(shape);
	// On a free-form surface, an edge deviates from its projection onto the surface. FixSameParameter raises the edge
	// tolerance to cover that deviation, and so prevents unnecessary mesh refinement.
	for (TopExp_Explorer faces(healed, TopAbs_FACE); faces.More(); faces.Next()) {
		bool isFreeForm = BRepAdaptor_Surface(TopoDS::Face(faces.Current()), false).GetType() > GeomAbs_Torus;
		for (TopExp_Explorer edges(faces.Current(), TopAbs_EDGE); edges.More(); edges.Next()) {
			const TopoDS_Edge &edge = TopoDS::Edge(edges.Current());
			if (isFreeForm || !BRep_Tool::SameParameter(edge) || !BRep_Tool::SameRange(edge)) fixer.FixEdgeTool()->FixSameParameter(edge, TopoDS::Face(faces.Current()));
		}
	}
	return healed;
}

// applyHealing runs heal on the body's shape. If Open CASCADE throws, the unhealed shape is used, because most of its
// faces can still be meshed.
void applyHealing(Body &body, decltype(applyMinimalHealing) heal, OcctProgress progress) {
	if (body.faces.empty()) return;
	for (TopExp_Explorer faces(body.shape, TopAbs_FACE); faces.More(); faces.Next()) {
		if (!hasSurface(faces.Current())) return;
	}
	try {
		ShapeFix_Shape fixer(body.shape);
		fixer.SetPrecision(body.tolerances.precision);
		fixer.SetMaxTolerance(body.tolerances.maximum);
		fixer.FixWireTool()->FixSameParameterMode() = 0;
		Handle(ProgressIndicator) indicator = new ProgressIndicator(progress);
		TopoDS_Shape healed = heal(body, fixer, indicator->Start());
		if (healed.IsNull()) return;
		body.shape = healed;
		for (Body::Face &face : body.faces) face.healed = fixer.Context()->Apply(face.healed, TopAbs_FACE);
	} catch (const Standard_Failure &) {
	}
}

// copyShape copies a shape of document into body, because healing and meshing modify edges in place, and the document's
// shapes may share edges. Copying also stores the parametric curve of each edge on a planar face. Open CASCADE would
// otherwise recompute that curve at every use.
void copyShape(const Document &document, int32_t id, Body &body) {
	const TopoDS_Shape &original = document.shapes(id);
	BRepBuilderAPI_Copy copier(original, true, true);
	body.shape = copier.Shape();
	body.tolerances = document.tolerances.at(id);
	auto addFaces = [&](const TopoDS_Shape &parent, int32_t shell) {
		for (TopExp_Explorer faces(parent, TopAbs_FACE); faces.More(); faces.Next()) {
			body.faces.push_back({document.shapes.FindIndex(removeLocation(faces.Current())), shell, copier.ModifiedShape(faces.Current())});
		}
	};
	for (TopExp_Explorer shells(original, TopAbs_SHELL); shells.More(); shells.Next()) {
		addFaces(shells.Current(), document.shapes.FindIndex(removeLocation(shells.Current())));
	}
	if (original.ShapeType() == TopAbs_FACE) addFaces(original, 0);
}

} // namespace

bool occtHealBody(const OcctDocument *document, int32_t shape, OcctProgress progress, OcctBody *result) {
	Body *body = new Body;
	result->state = body;
	try {
		copyShape(*static_cast<const Document *>(document->state), shape, *body);
		bool hasVoids = body->shape.ShapeType() == TopAbs_SOLID && body->shape.NbChildren() > 1; // only applyFullHealing orients inner shells
		applyHealing(*body, hasVoids ? applyFullHealing : applyMinimalHealing, progress);
		Bnd_Box box;
		BRepBndLib::Add(body->shape, box);
		auto &[low, high] = result->bounds;
		box.SetGap(0);
		box.Get(low[0], low[1], low[2], high[0], high[1], high[2]);
		return true;
	} catch (...) {
		return false;
	}
}

void occtRepairBody(OcctBody *body, OcctProgress progress) { applyHealing(*static_cast<Body *>(body->state), applyFullHealing, progress); }

void occtFreeBody(OcctBody *body) {
	delete static_cast<Body *>(body->state);
	*body = {};
}
