// Reads IGES, with its names and colours.
#include "document.h"

#include <IGESBasic_SubfigureDef.hxx>
#include <IGESControl_Controller.hxx>
#include <IGESControl_Reader.hxx>
#include <IGESData_IGESModel.hxx>
#include <IGESData_NameEntity.hxx>
#include <IGESGraph_Color.hxx>
#include <Interface_Static.hxx>
#include <TCollection_HAsciiString.hxx>

#include <stdexcept>

namespace {

void addColor(Document &document, const Handle(IGESData_IGESEntity) &entity, const TopoDS_Shape &shape) {
	// The colour numbers 1 to 8 of the directory entry, in percent (IGES 5.3, section 2.2.4.4.13).
	static const double palette[8][3] = {{0, 0, 0}, {100, 0, 0}, {0, 100, 0}, {0, 0, 100}, {100, 100, 0}, {100, 0, 100}, {0, 100, 100}, {100, 100, 100}};
	double rgb[3];
	if (auto definition = Handle(IGESGraph_Color)::DownCast(entity->Color())) {
		definition->RGBIntensity(rgb[0], rgb[1], rgb[2]);
	} else if (int number = entity->RankColor(); number >= 1 && number <= 8) {
		std::copy_n(palette[number - 1], 3, rgb);
	} else {
		return;
	}
	for (OcctRole role : {OcctSurfaceColor, OcctCurveColor}) {
		document.addAnnotation({0, 0, 0, role, nullptr, {rgb[0] / 100, rgb[1] / 100, rgb[2] / 100, 1}}, shape);
	}
}

void addName(Document &document, const Handle(IGESData_IGESEntity) &entity, const TopoDS_Shape &shape) {
	if (auto subfigure = Handle(IGESBasic_SubfigureDef)::DownCast(entity)) {
		document.addText(OcctProductName, subfigure->Name(), shape);
	} else if (entity->NbTypedProperties(STANDARD_TYPE(IGESData_NameEntity)) == 1) {
		document.addText(OcctProductName, entity->NameValue(), shape);
	} else {
		document.addText(OcctBodyName, entity->ShortLabel(), shape);
	}
}

} // namespace

bool occtReadIGES(const char *path, OcctProgress progress, OcctDocument *result) {
	return readDocument(result, [&](Document &document) {
		Handle(ProgressIndicator) indicator = new ProgressIndicator(progress);
		Message_ProgressScope scope(indicator->Start(), nullptr, 3);
		IGESControl_Controller::Init();
		Interface_Static::SetIVal("read.iges.onlyvisible", 1);
		Interface_Static::SetRVal("read.encoderegularity.angle", 0); // skips the classification of edges by continuity
		auto *reader = new IGESControl_Reader;
		document.reader = reader;
		if (reader->ReadFile(path) != IFSelect_RetDone) throw std::runtime_error("the IGES file is corrupt or truncated");
		scope.Next();
		Handle(IGESData_IGESModel) model = reader->IGESModel();
		if (model->NbEntities() == 0) return;
		document.transferRoots(scope.Next(2));
		document.addTransferFailures(STANDARD_TYPE(IGESData_IGESEntity));
		for (int i = 1; i <= model->NbEntities(); i++) {
			if (TopoDS_Shape shape = document.findShape(model->Entity(i)); !shape.IsNull()) {
				addColor(document, model->Entity(i), shape);
				addName(document, model->Entity(i), shape);
			}
		}
	});
}
