// The C++ state of an OcctDocument, which bridge.h declares.
#pragma once

#include <Message_ProgressIndicator.hxx>
#include <Message_ProgressScope.hxx>
#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS_Shape.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_Reader.hxx>

#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "bridge.h"

struct Tolerances {
	double precision, maximum;
};

// A Document is never freed, because destroying the entities takes about as long as creating them, and the process
// exits after one import.
struct Document {
	explicit Document(OcctDocument *result) : result(result) {}

	OcctDocument *result; // valid only during readDocument
	XSControl_Reader *reader = nullptr; // owns the strings of the annotations
	Handle(Transfer_TransientProcess) process;

	TopTools_IndexedMapOfShape shapes; // the index is the shape ID
	std::unordered_map<int32_t, Tolerances> tolerances;
	// The contexts of each STEP context_dependent_over_riding_styled_item.
	std::unordered_map<const Standard_Transient *, std::vector<Handle(Standard_Transient)>> styleContexts;
	std::vector<OcctOccurrence> occurrences;
	std::vector<OcctAnnotation> annotations;

	// transferRoots converts the entities to shapes, without healing them.
	void transferRoots(const Message_ProgressRange &range);
	// findShape returns the result of an entity's transfer, or a null shape.
	TopoDS_Shape findShape(const Handle(Standard_Transient) &entity) const;
	// addAnnotation attaches annotation to shape. It does nothing if shape is null.
	void addAnnotation(OcctAnnotation annotation, const TopoDS_Shape &shape, const TopoDS_Shape &parent = {});
	void addText(OcctRole role, const Handle(TCollection_HAsciiString) &text, const TopoDS_Shape &shape, const TopoDS_Shape &parent = {});
	// addTransferFailures adds the number of failed transfers of entities of the given type to result->failureCount. It
	// stores a description of the first failure in result->message.
	void addTransferFailures(const Handle(Standard_Type) &type);

private:
	std::unordered_set<int32_t> visitedGroups;

	void addOccurrence(int32_t parent, const TopoDS_Shape &located, Tolerances inherited);
};

// readDocument initialises Open CASCADE, calls read, and fills in result. If read throws, it stores the exception's
// text in result->message and returns false.
bool readDocument(OcctDocument *result, const std::function<void(Document &)> &read);

// annotateSTEP adds the names, styles and external references of a transferred STEP model.
void annotateSTEP(Document &document);

class ProgressIndicator : public Message_ProgressIndicator {
public:
	explicit ProgressIndicator(OcctProgress progress) : progress(progress) {}

protected:
	// Open CASCADE never calls Show concurrently.
	void Show(const Message_ProgressScope &, const bool) override {
		int64_t total = int64_t(GetPosition() * progress.weight);
		__atomic_fetch_add(progress.counter, total - reportedWeight, __ATOMIC_RELAXED);
		reportedWeight = total;
	}

private:
	OcctProgress progress;
	int64_t reportedWeight = 0;
};

inline TopoDS_Shape removeLocation(const TopoDS_Shape &shape) { return shape.Located(TopLoc_Location()); }

template <typename T> OcctArray toArray(const std::vector<T> &items) { return {items.data(), items.size()}; }
