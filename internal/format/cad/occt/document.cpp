#include "document.h"

#include <Interface_Check.hxx>
#include <Interface_InterfaceModel.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Precision.hxx>
#include <ShapeProcess.hxx>
#include <ShapeProcess_Operator.hxx>
#include <ShapeProcess_ShapeContext.hxx>
#include <Standard_Failure.hxx>
#include <Standard_Version.hxx>
#include <TCollection_HAsciiString.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS_Iterator.hxx>
#include <TransferBRep.hxx>
#include <Transfer_Binder.hxx>
#include <XSAlgo.hxx>
#include <XSAlgo_AlgoContainer.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>

#include <cstdio>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

// Open CASCADE's hooks are process-wide and take no user pointer, so HealingHook accesses the document through this
// variable.
thread_local Document *currentDocument;

void recordTolerances(const TopoDS_Shape &shape, Tolerances tolerances) {
	if (!shape.IsNull()) currentDocument->tolerances[currentDocument->shapes.Add(removeLocation(shape))] = tolerances;
}

// Open CASCADE's readers normally heal each shape during its transfer, on one thread. HealingHook replaces that step
// and only records the file's tolerances, so that occtHealBody can heal the shapes in parallel.
#if OCC_VERSION_HEX >= 0x070900
struct HealingHook : ShapeProcess_Operator {
	bool Perform(const Handle(ShapeProcess_Context) &context, const Message_ProgressRange &) override {
		recordTolerances(Handle(ShapeProcess_ShapeContext)::DownCast(context)->Result(),
			{context->RealVal("Tolerance3d", Precision::Confusion()), context->RealVal("MaxTolerance3d", 1)});
		return false;
	}
};

// RegisterOperator ignores later registrations of a name, so installHealingHook must run before a reader registers the
// default operator.
void installHealingHook() { ShapeProcess::RegisterOperator("FixShape", new HealingHook); }
#else
struct HealingHook : XSAlgo_AlgoContainer {
	TopoDS_Shape ProcessShape(const TopoDS_Shape &shape, double precision, double maximum, const char *, const char *,
		Handle(Standard_Transient) &, const Message_ProgressRange &, bool
#if OCC_VERSION_HEX >= 0x070800
		, TopAbs_ShapeEnum
#endif
	) const override {
		recordTolerances(shape, {precision, maximum});
		return shape;
	}
};

void installHealingHook() {
	XSAlgo::Init();
	XSAlgo::SetAlgoContainer(new HealingHook);
}
#endif

void initializeLibrary() {
#ifdef __GLIBC__
	// The mesher allocates and frees several blocks of 512 KiB per face. With glibc's default thresholds, each block
	// causes system calls and page faults.
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	mallopt(M_TRIM_THRESHOLD, 256 << 20);
	mallopt(M_TOP_PAD, 16 << 20);
#endif
	Message::DefaultMessenger()->ChangePrinters().Clear();
	installHealingHook();
}

OcctKind toKind(TopAbs_ShapeEnum type) {
	switch (type) {
	case TopAbs_SOLID: return OcctSolid;
	case TopAbs_SHELL: return OcctShell;
	case TopAbs_FACE: return OcctFace;
	case TopAbs_WIRE:
	case TopAbs_EDGE: return OcctCurve;
	default: return OcctGroup; // a vertex is an empty group
	}
}

} // namespace

bool readDocument(OcctDocument *result, const std::function<void(Document &)> &read) {
	[[maybe_unused]] static bool isInitialized = (initializeLibrary(), true);
	Document *document = currentDocument = new Document(result);
	try {
		read(*document);
		result->state = document;
		result->occurrences = toArray(document->occurrences);
		result->annotations = toArray(document->annotations);
	} catch (const Standard_Failure &failure) {
		std::snprintf(result->message, sizeof result->message, "Open CASCADE failed: %s", failure.GetMessageString());
	} catch (const std::exception &failure) {
		std::snprintf(result->message, sizeof result->message, "%s", failure.what());
	}
	currentDocument = nullptr;
	return result->state != nullptr;
}

void Document::transferRoots(const Message_ProgressRange &range) {
	// XSControl_Reader::TransferRoots is not used, because it also builds a tree of results that is not needed.
	const Handle(XSControl_TransferReader) &transferReader = reader->WS()->TransferReader();
	int rootCount = reader->NbRootsForTransfer();
	transferReader->BeginTransfer();
	process = transferReader->TransientProcess();
	Message_ProgressScope scope(range, nullptr, rootCount);
	for (int i = 1; i <= rootCount; i++) {
		transferReader->TransferOne(reader->RootForTransfer(i), false, scope.Next());
		TopoDS_Shape shape = findShape(reader->RootForTransfer(i));
		if (!shape.IsNull()) addOccurrence(0, shape, {Precision::Confusion(), 1});
	}
}

void Document::addOccurrence(int32_t parent, const TopoDS_Shape &located, Tolerances inherited) {
	OcctOccurrence occurrence{parent, shapes.Add(located), shapes.Add(removeLocation(located)), toKind(located.ShapeType())};
	for (TopExp_Explorer faces(located, TopAbs_FACE); occurrence.kind != OcctGroup && faces.More(); faces.Next()) occurrence.faceCount++;
	gp_Trsf transform = located.Location().Transformation();
	for (int i = 0; i < 16; i++) occurrence.matrix[i] = i % 4 < 3 ? transform.Value(i % 4 + 1, i / 4 + 1) : i == 15;
	occurrences.push_back(occurrence);
	inherited = tolerances.emplace(occurrence.shape, inherited).first->second;
	if (occurrence.kind == OcctGroup && visitedGroups.insert(occurrence.shape).second) {
		for (TopoDS_Iterator child(located, true, false); child.More(); child.Next()) addOccurrence(occurrence.shape, child.Value(), inherited);
	}
}

TopoDS_Shape Document::findShape(const Handle(Standard_Transient) &entity) const {
	return entity.IsNull() ? TopoDS_Shape() : TransferBRep::ShapeResult(process->Find(entity));
}

void Document::addAnnotation(OcctAnnotation annotation, const TopoDS_Shape &shape, const TopoDS_Shape &parent) {
	if (shape.IsNull()) return;
	annotation.parent = parent.IsNull() ? 0 : shapes.Add(removeLocation(parent));
	annotation.shape = shapes.Add(removeLocation(shape));
	annotation.located = shape.ShapeType() == TopAbs_FACE && parent.IsNull() ? annotation.shape : shapes.Add(shape);
	annotations.push_back(annotation);
}

void Document::addText(OcctRole role, const Handle(TCollection_HAsciiString) &text, const TopoDS_Shape &shape, const TopoDS_Shape &parent) {
	if (!text.IsNull() && text->UsefullLength() > 0) addAnnotation({0, 0, 0, role, text->ToCString()}, shape, parent);
}

void Document::addTransferFailures(const Handle(Standard_Type) &type) {
	for (int i = 1; i <= process->NbMapped(); i++) {
		Handle(Transfer_Binder) binder = process->MapItem(i);
		if (binder.IsNull() || binder->HasResult() || !binder->Check()->HasFailed() || !process->Mapped(i)->IsKind(type)) continue;
		if (result->failureCount++ > 0) continue;
		Handle(TCollection_HAsciiString) label = reader->Model()->StringLabel(process->Mapped(i));
		std::snprintf(result->message, sizeof result->message, "%s: %s", label->ToCString(), binder->Check()->CFail(1));
	}
}
