// Finds the names, styles and external references of STEP shapes. Open CASCADE's STEPCAFControl_Reader does the same,
// but is not used because it opens referenced files itself, and links the visualisation libraries.
#include "document.h"

#include <StepData_StepModel.hxx> // in Open CASCADE 7.8, STEPConstruct_Styles.hxx needs this header first

#include <Interface_EntityIterator.hxx>
#include <Interface_Graph.hxx>
#include <Quantity_Color.hxx>
#include <STEPConstruct_ExternRefs.hxx>
#include <STEPConstruct_Styles.hxx>
#include <StepAP214_AppliedExternalIdentificationAssignment.hxx>
#include <StepBasic_DocumentFile.hxx>
#include <StepBasic_Product.hxx>
#include <StepBasic_ProductDefinitionFormation.hxx>
#include <StepBasic_ProductDefinitionWithAssociatedDocuments.hxx>
#include <StepRepr_NextAssemblyUsageOccurrence.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_Representation.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>
#include <StepShape_Face.hxx>
#include <StepShape_ManifoldSolidBrep.hxx>
#include <StepShape_ShapeDefinitionRepresentation.hxx>
#include <StepShape_ShellBasedSurfaceModel.hxx>
#include <StepVisual_Colour.hxx>
#include <StepVisual_Invisibility.hxx>
#include <StepVisual_InvisibleItem.hxx>
#include <StepVisual_OverRidingStyledItem.hxx>
#include <StepVisual_PresentationStyleByContext.hxx>
#include <StepVisual_StyleContextSelect.hxx>
#include <StepVisual_StyledItemTarget.hxx>
#include <TCollection_HAsciiString.hxx>
#include <XSControl_WorkSession.hxx>

namespace {

using Entity = Handle(Standard_Transient);
using Usage = StepRepr_NextAssemblyUsageOccurrence;

template <typename T> Handle(T) castEntity(const Entity &entity) { return Handle(T)::DownCast(entity); }

class Annotator {
public:
	explicit Annotator(Document &document) : document(document), session(document.reader->WS()), styles(session) {}

	void annotateShapes() {
		const Handle(Interface_InterfaceModel) &model = session->Model();
		std::vector<Handle(StepVisual_StyledItem)> overridingItems;
		bool hasDocuments = false;
		for (int i = 1; i <= model->NbEntities(); i++) {
			const Entity &entity = model->Value(i);
			if (auto item = castEntity<StepVisual_StyledItem>(entity)) {
				item->IsKind(STANDARD_TYPE(StepVisual_OverRidingStyledItem)) ? overridingItems.push_back(item) : addColors(item);
			} else if (auto item = castEntity<StepRepr_RepresentationItem>(entity)) {
				addBodyName(item);
			} else if (auto product = castEntity<StepBasic_ProductDefinition>(entity)) {
				document.addText(OcctProductName, getProductName(product), document.findShape(product));
			} else if (auto usage = castEntity<Usage>(entity)) {
				addUsageNames(usage);
			} else if (auto invisibility = castEntity<StepVisual_Invisibility>(entity)) {
				addInvisibility(invisibility);
			} else if (entity->IsKind(STANDARD_TYPE(StepBasic_Document))) {
				hasDocuments = true;
			}
		}
		for (const auto &item : overridingItems) addColors(item);
		if (hasDocuments) addReferences();
	}

private:
	Document &document;
	Handle(XSControl_WorkSession) session;
	STEPConstruct_Styles styles;

	template <typename T> Handle(T) findReferrer(const Entity &entity) {
		if (entity.IsNull()) return nullptr;
		for (Interface_EntityIterator referrers = session->Graph().Sharings(entity); referrers.More(); referrers.Next()) {
			if (auto referrer = castEntity<T>(referrers.Value())) return referrer;
		}
		return nullptr;
	}

	static Handle(TCollection_HAsciiString) getProductName(const Handle(StepBasic_ProductDefinition) &definition) {
		if (definition.IsNull() || definition->Formation().IsNull() || definition->Formation()->OfProduct().IsNull()) return nullptr;
		Handle(StepBasic_Product) product = definition->Formation()->OfProduct();
		return !product->Name().IsNull() && product->Name()->UsefullLength() > 0 ? product->Name() : product->Id();
	}

	void addBodyName(const Handle(StepRepr_RepresentationItem) &item) {
		bool isBody = item->IsKind(STANDARD_TYPE(StepShape_ManifoldSolidBrep)) || item->IsKind(STANDARD_TYPE(StepShape_ShellBasedSurfaceModel));
		if (isBody) document.addText(OcctBodyName, item->Name(), document.findShape(item));
	}

	// Exporters store an instance's name in its id, name or description. A later annotation takes precedence, so the
	// three are added in ascending order of preference.
	void addUsageNames(const Handle(Usage) &usage) {
		TopoDS_Shape shape = document.findShape(usage), parent = document.findShape(usage->RelatingProductDefinition());
		document.addText(OcctProductName, getProductName(usage->RelatedProductDefinition()), shape, parent);
		for (const auto &name : {usage->Id(), usage->Name(), usage->Description()}) document.addText(OcctInstanceName, name, shape, parent);
	}

	// findRelationship returns the relationship between products that a style's context represents, or null.
	Entity findRelationship(const Entity &context) {
		Handle(StepRepr_PropertyDefinition) property;
		if (auto placement = findReferrer<StepShape_ContextDependentShapeRepresentation>(context)) {
			property = placement->RepresentedProductRelation();
		} else if (auto representation = findReferrer<StepShape_ShapeDefinitionRepresentation>(context)) {
			property = representation->Definition().PropertyDefinition();
		}
		if (property.IsNull()) return nullptr;
		return property->Definition().ProductDefinitionRelationship();
	}

	// annotateTarget annotates the target of a styled item. It ignores a style whose target is a single face of an
	// instance. It also ignores a style whose context is a path through several assembly levels.
	void annotateTarget(const Handle(StepVisual_StyledItem) &item, const OcctAnnotation &annotation) {
		std::vector<Entity> relationships;
		auto addContext = [&](const Entity &context) {
			if (Entity relationship = findRelationship(context)) relationships.push_back(relationship);
		};
		if (auto contexts = document.styleContexts.find(item.get()); contexts != document.styleContexts.end()) {
			for (const Entity &context : contexts->second) addContext(context);
		}
		for (int i = 1; relationships.empty() && item->Styles() && i <= item->NbStyles(); i++) {
			if (auto style = castEntity<StepVisual_PresentationStyleByContext>(item->StylesValue(i))) addContext(style->StyleContext().Value());
		}
		Entity target = item->ItemAP242().Value();
		if (relationships.empty()) {
			document.addAnnotation(annotation, document.findShape(target));
		} else if (auto usage = castEntity<Usage>(relationships[0]); usage && relationships.size() == 1 && !castEntity<StepShape_Face>(target)) {
			document.addAnnotation(annotation, document.findShape(usage), document.findShape(usage->RelatingProductDefinition()));
		}
	}

	void addColor(const Handle(StepVisual_StyledItem) &item, OcctRole role, const Quantity_Color &color, double alpha) {
		OcctAnnotation annotation{0, 0, 0, role, nullptr, {0, 0, 0, alpha}};
		color.Values(annotation.color[0], annotation.color[1], annotation.color[2], Quantity_TOC_sRGB);
		annotateTarget(item, annotation);
	}

	void addColors(const Handle(StepVisual_StyledItem) &item) {
		if (item->Styles().IsNull()) return;
		Handle(StepVisual_Colour) surface, boundary, curve;
		Quantity_Color color;
		bool isComponent = false;
		auto decodeColor = [&](const Handle(StepVisual_Colour) &colour) { return colour && STEPConstruct_Styles::DecodeColor(colour, color); };
#if __has_include(<STEPConstruct_RenderingProperties.hxx>)
		STEPConstruct_RenderingProperties rendering;
		styles.GetColors(item, surface, boundary, curve, rendering, isComponent);
		color = rendering.SurfaceColor();
		bool hasRenderingColor = rendering.IsDefined();
		double transparency = rendering.Transparency();
#else
		Handle(StepVisual_Colour) rendering;
		double transparency = 0;
		styles.GetColors(item, surface, boundary, curve, rendering, transparency, isComponent);
		bool hasRenderingColor = decodeColor(rendering);
#endif
		if (hasRenderingColor || decodeColor(surface)) addColor(item, OcctSurfaceColor, color, 1 - transparency);
		if (decodeColor(curve)) addColor(item, OcctCurveColor, color, 1);
	}

	void addInvisibility(const Handle(StepVisual_Invisibility) &invisibility) {
		for (int i = 1; invisibility->InvisibleItems() && i <= invisibility->NbInvisibleItems(); i++) {
			if (auto item = invisibility->InvisibleItemsValue(i).StyledItem()) annotateTarget(item, {0, 0, 0, OcctHidden});
		}
	}

	// addReferences adds every candidate path of each external reference. STEPConstruct_ExternRefs::FileName is not
	// used, because it selects a candidate by accessing the disk.
	void addReferences() {
		STEPConstruct_ExternRefs references(session);
		references.LoadExternRefs();
		for (int i = 1; i <= references.NbExternRefs(); i++) {
			TopoDS_Shape shape = document.findShape(references.ProdDef(i));
			auto addFile = [&](const Handle(StepBasic_Document) &file) {
				if (file.IsNull()) return;
				if (auto identification = findReferrer<StepAP214_AppliedExternalIdentificationAssignment>(file)) {
					document.addText(OcctReference, identification->AssignedId(), shape);
				}
				document.addText(OcctReference, file->Id(), shape);
				document.addText(OcctReference, file->Name(), shape);
			};
			addFile(references.DocFile(i));
			if (auto product = castEntity<StepBasic_ProductDefinitionWithAssociatedDocuments>(references.ProdDef(i)); product && product->DocIds()) {
				for (int j = 1; j <= product->NbDocIds(); j++) addFile(product->DocIdsValue(j));
			}
		}
	}
};

} // namespace

void annotateSTEP(Document &document) { Annotator(document).annotateShapes(); }
