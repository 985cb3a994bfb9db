// The C++ state of an OcctBody.
#pragma once

#include <BRep_Tool.hxx>
#include <IMeshTools_Context.hxx>
#include <TopoDS.hxx>

#include <array>
#include <vector>

#include "document.h"

// Body is a healed copy of a shape, and its tessellation. It shares no data with other bodies.
struct Body {
	// Face is the result of healing one face of the document: usually one face, but possibly none or several.
	struct Face {
		int32_t face, shell;
		TopoDS_Shape healed;
	};

	TopoDS_Shape shape;
	Tolerances tolerances;
	std::vector<Face> faces;

	// The latest tessellation.
	std::vector<std::array<double, 3>> positions;
	std::vector<std::array<float, 3>> normals;
	std::vector<uint32_t> triangles, edges, hiddenEdges;
	std::vector<OcctPatch> patches;
};

// hasSurface reports whether face has a parametric surface. A face of a STEP tessellated shape has only triangles.
inline bool hasSurface(const TopoDS_Shape &face) {
	TopLoc_Location location;
	return !BRep_Tool::Surface(TopoDS::Face(face), location).IsNull();
}

// createMeshContext returns Open CASCADE's meshing pipeline, with a faster triangulator for analytic surfaces.
Handle(IMeshTools_Context) createMeshContext();
