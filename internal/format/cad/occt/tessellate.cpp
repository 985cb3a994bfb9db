// Meshes a healed body, and extracts its triangles, normals and edges.
#include "body.h"

#include <BRepAdaptor_Curve.hxx>
#include <BRepAdaptor_Surface.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <GCPnts_TangentialDeflection.hxx>
#include <Geom2d_TrimmedCurve.hxx>
#include <IMeshData_Status.hxx>
#include <Poly_PolygonOnTriangulation.hxx>
#include <Poly_Triangulation.hxx>
#include <Precision.hxx>
#include <TopExp_Explorer.hxx>
#include <TopTools_MapOfShape.hxx>
#include <TopoDS.hxx>

namespace {

// trimConeSeams trims the parametric curves of each cone's seam to a finite range. The mesher distinguishes the two
// sides of a seam by evaluating one curve at its first parameter. For an infinite line, that parameter is -2e100. At
// that magnitude, a rounding error in the line's direction swaps the sides, and the face gets no triangles.
void trimConeSeams(const TopoDS_Shape &shape) {
	for (TopExp_Explorer faces(shape, TopAbs_FACE); faces.More(); faces.Next()) {
		TopoDS_Face face = TopoDS::Face(faces.Current().Oriented(TopAbs_FORWARD));
		if (!hasSurface(face) || BRepAdaptor_Surface(face, false).GetType() != GeomAbs_Cone) continue;
		for (TopExp_Explorer edges(face, TopAbs_EDGE); edges.More(); edges.Next()) {
			const TopoDS_Edge &edge = TopoDS::Edge(edges.Current());
			if (edge.Orientation() != TopAbs_FORWARD || !BRep_Tool::IsClosed(edge, face)) continue;
			double first, last;
			auto forward = BRep_Tool::CurveOnSurface(edge, face, first, last);
			auto reversed = BRep_Tool::CurveOnSurface(TopoDS::Edge(edge.Reversed()), face, first, last);
			if (!Precision::IsInfinite(forward->FirstParameter()) || !Precision::IsInfinite(reversed->FirstParameter()) || first >= last) continue;
			BRep_Builder builder;
			builder.UpdateEdge(edge, new Geom2d_TrimmedCurve(forward, first, last), new Geom2d_TrimmedCurve(reversed, first, last), face, 0);
			builder.Range(edge, face, first, last);
		}
	}
}

void addVertex(Body &body, const gp_Pnt &position, const gp_Vec &normal) {
	body.positions.push_back({position.X(), position.Y(), position.Z()});
	body.normals.push_back({float(normal.X()), float(normal.Y()), float(normal.Z())});
}

void finishPatch(Body &body, int32_t face, int32_t shell) {
	body.patches.push_back({face, shell, uint32_t(body.positions.size()), uint32_t(body.triangles.size()), uint32_t(body.edges.size()), uint32_t(body.hiddenEdges.size())});
}

// computeNormal returns the unit normal of surface at uv, or zero if it is undefined. At a pole or an apex, a
// derivative vanishes. In that case it samples the surface at uv + 1e-3 × (interior − uv).
gp_Vec computeNormal(const BRepAdaptor_Surface &surface, const gp_XY &uv, const gp_XY &interior) {
	for (double inset : {0.0, 1e-3}) {
		gp_XY sample = uv + (interior - uv) * inset;
		gp_Pnt point;
		gp_Vec du, dv;
		surface.D1(sample.X(), sample.Y(), point, du, dv);
		gp_Vec normal = du.Crossed(dv);
		if (double length = normal.Magnitude(); length > 1e-7 * (du.SquareMagnitude() + dv.SquareMagnitude())) return normal / length;
	}
	return {};
}

void addVertices(Body &body, const TopoDS_Face &face, const Poly_Triangulation &mesh, const gp_Trsf &transform) {
	double sign = face.Orientation() == TopAbs_REVERSED ? -1 : 1;
	bool usesSurfaceNormals = mesh.HasUVNodes() && hasSurface(face);
	BRepAdaptor_Surface surface;
	gp_XY centroid;
	if (usesSurfaceNormals) surface.Initialize(face, false);
	for (int i = 1; usesSurfaceNormals && i <= mesh.NbNodes(); i++) centroid += mesh.UVNode(i).XY() / mesh.NbNodes();
	for (int i = 1; i <= mesh.NbNodes(); i++) {
		gp_Vec normal;
		try {
			if (usesSurfaceNormals) {
				normal = computeNormal(surface, mesh.UVNode(i).XY(), centroid) * (transform.IsNegative() ? -1 : 1);
			} else if (mesh.HasNormals()) {
				normal = mesh.Normal(i).Transformed(transform);
			}
		} catch (const Standard_Failure &) {
			// An offset surface has no derivative at a singular point.
		}
		addVertex(body, mesh.Node(i).Transformed(transform), normal * sign);
	}
}

// addFace appends the tessellation of face to body, and reports whether face has triangles. Each boundary segment has
// the same direction as the edge of its triangle.
bool addFace(Body &body, const TopoDS_Face &face, TopTools_MapOfShape &visitedEdges) {
	TopLoc_Location location;
	const Handle(Poly_Triangulation) &mesh = BRep_Tool::Triangulation(face, location);
	if (mesh.IsNull() || mesh->NbTriangles() == 0) return false;
	addVertices(body, face, *mesh, location.Transformation());
	const size_t firstIndex = body.triangles.size();
	bool isMirrored = location.Transformation().IsNegative(), isReversed = (face.Orientation() == TopAbs_REVERSED) != isMirrored;
	for (int i = 1; i <= mesh->NbTriangles(); i++) {
		const Poly_Triangle &triangle = mesh->Triangle(i);
		// Skip degenerate triangles, which occur at poles. If every triangle is degenerate, add the last triangle,
		// because a patch without triangles would be interpreted as a curve.
		const auto *positions = &body.positions[body.positions.size() - mesh->NbNodes()];
		const auto &a = positions[triangle(1) - 1], &b = positions[triangle(2) - 1], &c = positions[triangle(3) - 1];
		if ((a == b || b == c || c == a) && (i < mesh->NbTriangles() || body.triangles.size() > firstIndex)) continue;
		for (int corner : {1, isReversed ? 3 : 2, isReversed ? 2 : 3}) body.triangles.push_back(triangle(corner) - 1);
	}
	for (TopExp_Explorer edges(face, TopAbs_EDGE); edges.More(); edges.Next()) {
		const TopoDS_Edge &edge = TopoDS::Edge(edges.Current());
		bool isSeam = BRep_Tool::IsClosed(edge, face);
		const Handle(Poly_PolygonOnTriangulation) &polygon = BRep_Tool::PolygonOnTriangulation(edge, mesh, location);
		std::vector<uint32_t> &segments = !isSeam && !BRep_Tool::Degenerated(edge) && visitedEdges.Add(edge) ? body.edges : body.hiddenEdges;
		int isBackward = (edge.Orientation() == TopAbs_REVERSED) != isMirrored;
		for (int i = 1; !polygon.IsNull() && i < polygon->NbNodes(); i++) {
			segments.push_back(polygon->Node(i + isBackward) - 1);
			segments.push_back(polygon->Node(i + 1 - isBackward) - 1);
		}
	}
	return true;
}

void addCurves(Body &body, double deflection, double angle) {
	for (TopExp_Explorer edges(body.shape, TopAbs_EDGE); edges.More(); edges.Next()) {
		if (!BRep_Tool::IsGeometric(TopoDS::Edge(edges.Current()))) continue;
		BRepAdaptor_Curve curve(TopoDS::Edge(edges.Current()));
		if (Precision::IsInfinite(curve.FirstParameter()) || Precision::IsInfinite(curve.LastParameter())) continue;
		GCPnts_TangentialDeflection points(curve, angle / 2, deflection); // the face mesher also halves the angle
		for (int i = 1; i <= points.NbPoints(); i++) {
			addVertex(body, points.Value(i), {});
			if (i > 1) body.edges.insert(body.edges.end(), {uint32_t(i - 2), uint32_t(i - 1)});
		}
		finishPatch(body, 0, 0);
	}
}

void addFaces(Body &body, OcctBody *result) {
	// Map each healed face to its source face. The second loop iterates over body.shape instead of this map, because
	// only body.shape has the final face orientations, which healing may have reversed.
	TopTools_IndexedMapOfShape healedFaces;
	std::vector<const Body::Face *> sources;
	for (const Body::Face &source : body.faces) {
		for (TopExp_Explorer faces(source.healed, TopAbs_FACE); faces.More(); faces.Next()) {
			if (healedFaces.Add(faces.Current()) > int(sources.size())) sources.push_back(&source);
		}
	}
	TopTools_MapOfShape visitedEdges;
	for (TopExp_Explorer faces(body.shape, TopAbs_FACE); faces.More(); faces.Next()) {
		if (!addFace(body, TopoDS::Face(faces.Current()), visitedEdges)) {
			result->failedFaceCount++;
		} else if (int index = healedFaces.FindIndex(faces.Current())) {
			finishPatch(body, sources[index - 1]->face, sources[index - 1]->shell);
		} else {
			finishPatch(body, 0, 0);
		}
	}
}

} // namespace

bool occtTessellateBody(OcctBody *result, double deflection, double angle, bool isParallel, OcctProgress progress) {
	Body &body = *static_cast<Body *>(result->state);
	body.positions = {}, body.normals = {}, body.triangles = {}, body.edges = {}, body.hiddenEdges = {}, body.patches = {};
	result->failedFaceCount = 0;
	try {
		if (body.faces.empty()) {
			addCurves(body, deflection, angle);
		} else {
			trimConeSeams(body.shape);
			BRepMesh_IncrementalMesh mesher;
			IMeshTools_Parameters &parameters = mesher.ChangeParameters();
			parameters.Deflection = deflection;
			parameters.Angle = angle;
			parameters.InParallel = isParallel;
			Handle(ProgressIndicator) indicator = new ProgressIndicator(progress);
			mesher.SetShape(body.shape);
			mesher.Perform(createMeshContext(), indicator->Start());
			result->hasInvalidWires = mesher.GetStatusFlags() & (IMeshData_OpenWire | IMeshData_SelfIntersectingWire | IMeshData_Failure);
			addFaces(body, result);
		}
	} catch (...) {
		return false;
	}
	result->positions = toArray(body.positions);
	result->normals = toArray(body.normals);
	result->triangles = toArray(body.triangles);
	result->edges = toArray(body.edges);
	result->hiddenEdges = toArray(body.hiddenEdges);
	result->patches = toArray(body.patches);
	return true;
}
