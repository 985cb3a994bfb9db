// Meshes planes, quadrics and tori. Open CASCADE generates the sample points, and triangulatePolygon connects them
// several times faster than Open CASCADE's own triangulator.
#include "body.h"
#include "delaunay.h"

#include <BRepMesh_Classifier.hxx>
#include <BRepMesh_ConeRangeSplitter.hxx>
#include <BRepMesh_Context.hxx>
#include <BRepMesh_CylinderRangeSplitter.hxx>
#include <BRepMesh_FaceDiscret.hxx>
#include <BRepMesh_MeshAlgoFactory.hxx>
#include <BRepMesh_ShapeTool.hxx>
#include <BRepMesh_SphereRangeSplitter.hxx>
#include <BRepMesh_TorusRangeSplitter.hxx>
#include <IMeshData_Curve.hxx>
#include <IMeshData_Edge.hxx>
#include <IMeshData_Face.hxx>
#include <IMeshData_PCurve.hxx>
#include <IMeshData_Wire.hxx>
#include <IMeshTools_MeshAlgo.hxx>
#include <Poly_Triangulation.hxx>

#include <cmath>

namespace {

// FaceMesh accumulates the vertices of one face. The vertices of the face's wires (boundary loops) come first.
struct FaceMesh {
	std::vector<gp_Pnt2d> uvs;
	std::vector<gp_Pnt> positions;
	std::vector<std::array<int, 2>> segments;
	std::vector<int> wireEnds; // the index after the last vertex of each wire

	// addWire appends the vertices of wire, and stores their 1-based indices in the wire's parametric curves. It
	// returns false if the wire is invalid: for example, if it is open, intersects itself or has fewer than 3 vertices.
	bool addWire(const IMeshData::IFaceHandle &face, const IMeshData::IWireHandle &wire) {
		if (wire->IsSet(IMeshData_SelfIntersectingWire) || wire->IsSet(IMeshData_OpenWire)) return false;
		struct EdgeEnd {
			int *oneBasedIndex;
			gp_Pnt2d uv;
			gp_Pnt position;
			int nextVertex;
		};
		std::vector<EdgeEnd> ends;
		const int firstVertex = int(uvs.size());
		for (int i = 0; i < wire->EdgesNb(); i++) {
			const IMeshData::ICurveHandle &curve = wire->GetEdge(i)->GetCurve();
			const IMeshData::IPCurveHandle &pcurve = wire->GetEdge(i)->GetPCurve(face.get(), wire->GetEdgeOrientation(i));
			const int last = pcurve->ParametersNb() - 1;
			if (last < 1 || curve->ParametersNb() != last + 1) return false;
			for (int step = 0; step < last; step++) {
				int point = pcurve->IsForward() ? step : last - step;
				uvs.push_back(pcurve->GetPoint(point)), positions.push_back(curve->GetPoint(point));
				pcurve->GetIndex(point) = int(uvs.size());
			}
			int point = pcurve->IsForward() ? last : 0;
			ends.push_back({&pcurve->GetIndex(point), pcurve->GetPoint(point), curve->GetPoint(point), i + 1 < wire->EdgesNb() ? int(uvs.size()) : firstVertex});
		}
		for (const EdgeEnd &end : ends) {
			if (!end.uv.IsEqual(uvs[end.nextVertex], 1e-5) || !end.position.IsEqual(positions[end.nextVertex], Precision::Confusion())) return false;
			*end.oneBasedIndex = end.nextVertex + 1;
		}
		wireEnds.push_back(int(uvs.size()));
		for (int i = firstVertex; i < wireEnds.back(); i++) segments.push_back({i, i + 1 < wireEnds.back() ? i + 1 : firstVertex});
		return wireEnds.back() - firstVertex >= 3;
	}

	void addInteriorPoints(const BRepMesh_DefaultRangeSplitter &splitter, const IMeshTools_Parameters &parameters) {
		Handle(IMeshData::ListOfPnt2d) candidates = splitter.GenerateSurfaceNodes(parameters);
		if (candidates.IsNull() || candidates->IsEmpty()) return;
		BRepMesh_Classifier classifier;
		int vertex = 0;
		for (int end : wireEnds) {
			NCollection_Sequence<const gp_Pnt2d *> wire;
			while (vertex < end) wire.Append(&uvs[vertex++]);
			classifier.RegisterWire(wire, splitter.GetToleranceUV(), splitter.GetRangeU(), splitter.GetRangeV());
		}
		for (const gp_Pnt2d &uv : *candidates) {
			if (classifier.Perform(uv) == TopAbs_IN) uvs.push_back(uv), positions.push_back(splitter.Point(uv));
		}
	}

	// quantizePoints returns the UVs as grid points. It first scales the UVs with splitter so that UV distances
	// approximate distances on the surface. The Delaunay triangles are then well shaped in 3D. The result is empty if a
	// point is not finite.
	std::vector<GridPoint> quantizePoints(const BRepMesh_DefaultRangeSplitter &splitter) const {
		double radius = 0;
		for (const gp_Pnt2d &uv : uvs) {
			double distance = splitter.Scale(uv, true).XY().Modulus();
			if (!std::isfinite(distance)) return {};
			radius = std::max(radius, distance);
		}
		std::vector<GridPoint> points;
		for (size_t i = 0; radius > 0 && i < uvs.size(); i++) {
			gp_XY point = (splitter.Scale(uvs[i], true).XY() / radius + gp_XY(1, 1)) * (maxGridCoordinate / 2);
			points.push_back({std::llround(point.X()), std::llround(point.Y())});
		}
		return points;
	}
};

bool meshFace(const IMeshData::IFaceHandle &face, BRepMesh_DefaultRangeSplitter &splitter, const IMeshTools_Parameters &parameters) {
	FaceMesh mesh;
	for (int i = 0; i < face->WiresNb(); i++) {
		if (!mesh.addWire(face, face->GetWire(i))) return false;
	}
	splitter.Reset(face, parameters);
	for (const gp_Pnt2d &uv : mesh.uvs) splitter.AddPoint(uv);
	splitter.AdjustRange();
	if (!splitter.IsValid()) return false;
	// Planes and cylinders need only boundary vertices.
	if (face->GetSurface()->GetType() > GeomAbs_Cylinder) mesh.addInteriorPoints(splitter, parameters);
	const auto triangles = triangulatePolygon(mesh.quantizePoints(splitter), mesh.segments);
	// By Euler's formula, triangles = 2 × vertices − segments + 2 × wires − 4. This holds only if the first wire
	// encloses the other wires and the interior points.
	if (triangles.size() + 4 != 2 * mesh.uvs.size() - mesh.segments.size() + 2 * mesh.wireEnds.size() || triangles.empty()) return false;
	Handle(Poly_Triangulation) result = new Poly_Triangulation(int(mesh.uvs.size()), int(triangles.size()), true);
	for (int i = 0; i < result->NbNodes(); i++) result->SetNode(i + 1, mesh.positions[i]), result->SetUVNode(i + 1, mesh.uvs[i]);
	for (int i = 0; i < result->NbTriangles(); i++) result->SetTriangle(i + 1, {triangles[i][0] + 1, triangles[i][1] + 1, triangles[i][2] + 1});
	BRepMesh_ShapeTool::AddInFace(face->GetFace(), result);
	return true;
}

// AnalyticMesher calls meshFace. If meshFace fails, for example on an invalid boundary, it falls back to Open CASCADE's
// more robust algorithm.
template <typename Splitter> struct AnalyticMesher : IMeshTools_MeshAlgo {
	void Perform(const IMeshData::IFaceHandle &face, const IMeshTools_Parameters &parameters, const Message_ProgressRange &range) override {
		if (Splitter splitter; !meshFace(face, splitter, parameters)) {
			BRepMesh_MeshAlgoFactory().GetAlgo(face->GetSurface()->GetType(), parameters)->Perform(face, parameters, range);
		}
	}
};

struct MesherFactory : BRepMesh_MeshAlgoFactory {
	Handle(IMeshTools_MeshAlgo) GetAlgo(const GeomAbs_SurfaceType type, const IMeshTools_Parameters &parameters) const override {
		switch (type) {
		case GeomAbs_Plane: return new AnalyticMesher<BRepMesh_DefaultRangeSplitter>;
		case GeomAbs_Cylinder: return new AnalyticMesher<BRepMesh_CylinderRangeSplitter>;
		case GeomAbs_Cone: return new AnalyticMesher<BRepMesh_ConeRangeSplitter>;
		case GeomAbs_Sphere: return new AnalyticMesher<BRepMesh_SphereRangeSplitter>;
		case GeomAbs_Torus: return new AnalyticMesher<BRepMesh_TorusRangeSplitter>;
		default: return BRepMesh_MeshAlgoFactory::GetAlgo(type, parameters);
		}
	}
};

} // namespace

Handle(IMeshTools_Context) createMeshContext() {
	Handle(BRepMesh_Context) context = new BRepMesh_Context;
	context->SetFaceDiscret(new BRepMesh_FaceDiscret(new MesherFactory));
	return context;
}
