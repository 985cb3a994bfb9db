package scene

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"testing"
)

// listComponents returns the addresses of the float32 components of a scalar or array struct field.
func listComponents(field reflect.Value) (addresses []*float32) {
	if field.Kind() == reflect.Float32 {
		return []*float32{field.Addr().Interface().(*float32)}
	}
	for i := range field.Len() {
		addresses = append(addresses, listComponents(field.Index(i))...)
	}
	return addresses
}

// parseFieldNames returns the names of the Field constants, indexed by value, so that a new constant is always tested.
func parseFieldNames(t *testing.T) (names []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "target.go", nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			names = append(names, spec.Names[0].Name)
		}
	}
	if slices.Index(names, "CameraHalfHeight") != int(CameraHalfHeight) {
		t.Fatalf("the constants of target.go are not the Field values in order: %v", names)
	}
	return names
}

// The name of each constant gives its expected storage: MaterialIOR is Material.IOR, and LightRange is Light.Range.
func TestEveryFieldResolvesToStructFieldOfSameName(t *testing.T) {
	materials, lights, cameras := make([]Material, 3), make([]Light, 3), make([]Camera, 3)
	owners := map[string]reflect.Value{
		"Material": reflect.ValueOf(&materials[1]), "Texture": reflect.ValueOf(&materials[1].Textures[SheenColorMap]),
		"Light": reflect.ValueOf(&lights[1]), "Camera": reflect.ValueOf(&cameras[1]),
	}
	namePattern := regexp.MustCompile(`^([A-Z][a-z]+)(.+)$`)
	for value, name := range parseFieldNames(t) {
		field, match := Field(value), namePattern.FindStringSubmatch(name)
		owner, property := match[1], match[2]
		if actual, expected := field.IsNodeField(), owner == "Node"; actual != expected {
			t.Errorf("%s: IsNodeField is %v, expected %v", name, actual, expected)
		}
		if actual, expected := field.IsTransformField(), slices.Contains([]string{"NodeTranslation", "NodeRotation", "NodeScale"}, name); actual != expected {
			t.Errorf("%s: IsTransformField is %v, expected %v", name, actual, expected)
		}
		if actual := materials[1].GetFactor(field); (actual != nil) != (owner == "Material") {
			t.Errorf("%s: GetFactor is %v, expected nil exactly for fields of other owners", name, actual)
		}
		if owner == "Node" {
			continue
		}
		values := Target{Field: field, Index: 1, Slot: SheenColorMap}.ResolveValues(materials, lights, cameras)
		var actual []*float32
		for i := range values {
			actual = append(actual, &values[i])
		}
		if expected := listComponents(owners[owner].Elem().FieldByName(property)); !slices.Equal(actual, expected) {
			t.Errorf("%s resolves to addresses %v, expected the addresses of %s.%s, %v", name, actual, owner, property, expected)
		}
	}
}
