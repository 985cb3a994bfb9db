// Builds STEP entities from the records of package part21, and transfers them to shapes.
#include "document.h"

#include <STEPControl_Reader.hxx>
#include <StepBasic_ApplicationContext.hxx>
#include <StepData_Protocol.hxx>
#include <StepData_StepModel.hxx>
#include <StepData_StepReaderData.hxx>
#include <StepData_StepReaderTool.hxx>
#include <StepRepr_RepresentationItem.hxx>
#include <StepVisual_ContextDependentOverRidingStyledItem.hxx>
#include <XSControl_WorkSession.hxx>

#include <deque>
#include <string>

namespace {

Handle(StepData_StepReaderData) loadEntities(char *text, OcctArray records, OcctArray parameters, int headerRecordCount, const Handle(StepData_StepModel) &model,
	const Handle(StepData_Protocol) &protocol, const Message_ProgressRange &range) {
	// Indexed by part21.ParameterKind.
	static const Interface_ParamType types[] = {Interface_ParamVoid, Interface_ParamMisc, Interface_ParamInteger, Interface_ParamReal,
		Interface_ParamText, Interface_ParamEnum, Interface_ParamHexa, Interface_ParamIdent, Interface_ParamSub};
	// StepData_StepReaderData retains pointers to the strings. It expects these placeholders for a record without an ID
	// and a list without a type.
	const char *unnamedRecord = "#0", *untypedList = "/* (SUB) */";
	std::deque<std::string> listNames;
	auto getListName = [&](uint32_t number) {
		while (listNames.size() <= number) listNames.push_back("$" + std::to_string(listNames.size()));
		return listNames[number].c_str();
	};
	auto terminateSpan = [&](OcctSpan span, const char *fallback) {
		if (span.start == span.end) return fallback;
		text[span.end] = 0;
		return static_cast<const char *>(text + span.start);
	};

	Message_ProgressScope scope(range, nullptr, 3);
	Handle(StepData_StepReaderData) data = new StepData_StepReaderData(headerRecordCount, int(records.count), int(parameters.count), Resource_FormatType_UTF8);
	uint32_t parameterIndex = 0;
	for (int number = 1; number <= int(records.count); number++) {
		const OcctRecord &record = static_cast<const OcctRecord *>(records.data)[number - 1];
		const char *name = record.listNumber ? getListName(record.listNumber) : terminateSpan(record.id, unnamedRecord);
		data->SetRecord(number, name, terminateSpan(record.keyword, untypedList), int(record.parameterEnd - parameterIndex));
		for (; parameterIndex < record.parameterEnd; parameterIndex++) {
			const OcctParameter &parameter = static_cast<const OcctParameter *>(parameters.data)[parameterIndex];
			Interface_ParamType type = types[parameter.kind];
			data->AddStepParam(number, type == Interface_ParamSub ? getListName(parameter.span.start) : terminateSpan(parameter.span, ""), type);
		}
		data->InitParams(number);
	}
	scope.Next();
	StepData_StepReaderTool tool(data, protocol);
	tool.SetErrorHandle(true);
	tool.PrepareHeader(Handle(StepData_FileRecognizer)());
	tool.Prepare(Handle(StepData_FileRecognizer)());
	scope.Next();
	tool.LoadModel(model);
	return data;
}

// readStyleContexts fills document.styleContexts from the raw records, because Open CASCADE 7.6 discards a style's
// context if that context is a representation relationship.
void readStyleContexts(const StepData_StepReaderData &data, Document &document) {
	const int contextParameter = 5; // the 1-based position of style_context, which is the last parameter
	for (int record = data.FindNextRecord(0); record > 0; record = data.FindNextRecord(record)) {
		auto item = Handle(StepVisual_ContextDependentOverRidingStyledItem)::DownCast(data.BoundEntity(record));
		if (item.IsNull() || data.NbParams(record) != contextParameter) continue;
		int list = data.SubListNumber(record, contextParameter, false);
		for (int i = 1; list > 0 && i <= data.NbParams(list); i++) {
			if (data.ParamType(list, i) == Interface_ParamIdent && data.ParamNumber(list, i) > 0) {
				document.styleContexts[item.get()].push_back(data.BoundEntity(data.ParamNumber(list, i)));
			}
		}
	}
}

// createModel returns the session's empty model. A session runs unneeded semantic checks when it computes the first
// graph of a model. To skip them for the real entities, the first graph is computed for one placeholder entity.
Handle(StepData_StepModel) createModel(XSControl_WorkSession &session) {
	auto model = Handle(StepData_StepModel)::DownCast(session.NewModel());
	model->AddEntity(new StepBasic_ApplicationContext);
	session.ComputeGraph(true);
	model->ClearEntities();
	model->ClearHeader();
	return model;
}

} // namespace

bool occtReadSTEP(char *text, OcctArray records, OcctArray parameters, int32_t headerRecordCount, OcctProgress progress, OcctDocument *result) {
	return readDocument(result, [&](Document &document) {
		if (int32_t(records.count) == headerRecordCount) return;
		Handle(ProgressIndicator) indicator = new ProgressIndicator(progress);
		Message_ProgressScope scope(indicator->Start(), nullptr, 4);
		document.reader = new STEPControl_Reader;
		Handle(XSControl_WorkSession) session = document.reader->WS();
		auto protocol = Handle(StepData_Protocol)::DownCast(session->Protocol());
		readStyleContexts(*loadEntities(text, records, parameters, headerRecordCount, createModel(*session), protocol, scope.Next(2)), document);
		if (!session->ComputeGraph(true)) return;
		session->InitTransferReader(4); // mode 4 begins a new transfer, with the current model and graph
		scope.Next();
		document.transferRoots(scope.Next());
		document.addTransferFailures(STANDARD_TYPE(StepRepr_RepresentationItem));
		annotateSTEP(document);
	});
}
