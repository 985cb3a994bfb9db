// The C interface to Open CASCADE. Lengths are in millimetres. A shape ID is positive, and 0 means none.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// OcctArray is a non-owning view of an array that is passed between Go and C++.
typedef struct {
	const void *data;
	size_t count;
} OcctArray;

// OcctProgress reports the progress of one call: the call atomically increments *counter, by at most weight in total.
typedef struct {
	int64_t *counter;
	int64_t weight;
} OcctProgress;

typedef enum { OcctGroup, OcctSolid, OcctShell, OcctFace, OcctCurve } OcctKind;

// OcctOccurrence is an instance of a shape. parent is the ID of the group that contains it, or 0 for a root.
typedef struct {
	int32_t parent, located, shape; // shape IDs; located identifies the shape together with its transform
	OcctKind kind;
	int32_t faceCount; // 0 for a group
	double matrix[16]; // column-major
} OcctOccurrence;

typedef enum { OcctBodyName, OcctProductName, OcctInstanceName, OcctSurfaceColor, OcctCurveColor, OcctHidden, OcctReference } OcctRole;

// OcctAnnotation is an attribute of a shape. If parent is not 0, it applies only to the occurrences in that group. If
// located differs from shape, it applies only to the occurrences with the same value of located.
typedef struct {
	int32_t parent, located, shape;
	OcctRole role;
	const char *text;
	double color[4]; // sRGB and alpha
} OcctAnnotation;

typedef struct {
	void *state;
	OcctArray occurrences, annotations;
	int32_t failureCount; // the number of entities that could not be converted
	char message[256]; // the error message if the read failed; otherwise a description of the first failed entity
} OcctDocument;

// OcctSpan, OcctParameter and OcctRecord have the memory layout of Span, Parameter and Record in Go package part21.
typedef struct {
	uint32_t start, end;
} OcctSpan;

typedef struct {
	OcctSpan span;
	uint32_t kind;
} OcctParameter;

typedef struct {
	OcctSpan id, keyword;
	uint32_t listNumber, parameterEnd;
} OcctRecord;

// occtReadSTEP and occtReadIGES are not thread-safe. occtReadSTEP overwrites the byte after each span of text with NUL.
bool occtReadSTEP(char *text, OcctArray records, OcctArray parameters, int32_t headerRecordCount, OcctProgress progress, OcctDocument *document);
bool occtReadIGES(const char *path, OcctProgress progress, OcctDocument *document);

// OcctPatch is the tessellation of one face or curve. Each End field is an exclusive end index into one of the arrays
// in OcctBody. The range starts at the previous patch's end index. Vertex indices are relative to the patch's first
// vertex.
typedef struct {
	int32_t face, shell;
	uint32_t vertexEnd, triangleEnd, edgeEnd, hiddenEdgeEnd;
} OcctPatch;

typedef struct {
	void *state;
	double bounds[2][3]; // the minimum and maximum corners of a conservative box

	OcctArray positions, normals; // elements are double[3] and float[3] respectively
	OcctArray triangles; // three uint32_t indices per triangle
	OcctArray edges, hiddenEdges; // two uint32_t indices per segment; hiddenEdges contains seams, and edges shared with earlier patches
	OcctArray patches;
	int32_t failedFaceCount;
	bool hasInvalidWires;
} OcctBody;

// Calls for different bodies may be concurrent. A body must be freed even if a call fails.
bool occtHealBody(const OcctDocument *document, int32_t shape, OcctProgress progress, OcctBody *body);
void occtRepairBody(OcctBody *body, OcctProgress progress);
bool occtTessellateBody(OcctBody *body, double deflection, double angle, bool isParallel, OcctProgress progress);
void occtFreeBody(OcctBody *body);

#ifdef __cplusplus
}
#endif
