package gpu

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// columnShader positions a vertex at the centre of the pixel with x = column + columnOffset, in an 8×1 target.
const columnShader = `
layout(location = 0) in float column;
layout(location = 1) in float columnOffset;
void main() {
    gl_Position = vec4((column + columnOffset + 0.5) / 4.0 - 1.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}`

// newColumnFixture returns a fixture and a vertex array for columnShader. Vertex i, from 0 to 3, is in column i.
// Instance 1 adds an offset of 4 columns.
func newColumnFixture(t *testing.T) (*fixture, *VertexArray) {
	f := newFixture(t, 8, 1)
	f.SetPipeline(Pipeline{Program: f.buildProgram(columnShader, "", "vec4(1)")})
	return f, f.NewVertexArray(
		Attribute{Location: 0, Buffer: f.NewBuffer(toBytes[float32](0, 1, 2, 3)), ComponentCount: 1},
		Attribute{Location: 1, Buffer: f.NewBuffer(toBytes[float32](0, 4)), ComponentCount: 1, IsPerInstance: true})
}

func TestDrawSubmitsEachRangeOfEachInstance(t *testing.T) {
	f, vertexArray := newColumnFixture(t)
	reversedIndices, ranges := f.NewBuffer(toBytes[uint32](3, 2, 1, 0)), []Range{{0, 1}, {2, 2}}
	for _, testCase := range []struct {
		label    string
		call     DrawCall
		expected string
	}{
		{"no ranges", DrawCall{}, "........"},
		{"arrays", DrawCall{Ranges: ranges}, "#.##...."},
		{"indexed", DrawCall{Ranges: ranges, Indices: reversedIndices}, "##.#...."},
		{"instanced arrays", DrawCall{Ranges: ranges, InstanceCount: 2}, "#.###.##"},
		{"instanced and indexed", DrawCall{Ranges: ranges, Indices: reversedIndices, InstanceCount: 2}, "##.###.#"},
	} {
		f.clearTarget(mgl32.Vec4{})
		testCase.call.Topology, testCase.call.VertexArray = Points, vertexArray
		f.Draw(&testCase.call)
		f.assertCoverage(testCase.label, testCase.expected)
	}
}

func TestFirstInstanceWorksWithAndWithoutBaseInstance(t *testing.T) {
	f, vertexArray := newColumnFixture(t)
	offsets := Attribute{Location: 1, Buffer: f.NewBuffer(toBytes[float32](0, 3, 6)), ComponentCount: 1, Stride: 4, IsPerInstance: true}
	for _, f.HasBaseInstance = range []bool{f.HasBaseInstance, false} {
		f.clearTarget(mgl32.Vec4{})
		f.Stats = DrawStats{}
		f.Draw(&DrawCall{Topology: Points, VertexArray: vertexArray, Ranges: []Range{{0, 2}}, InstanceCount: 2, FirstInstance: 1, InstanceAttribute: offsets})
		f.assertCoverage(fmt.Sprint("HasBaseInstance ", f.HasBaseInstance), "...##.##")
		if expected := (DrawStats{DrawCallCount: 1}); f.Stats != expected {
			t.Errorf("stats = %+v, expected %+v", f.Stats, expected)
		}
	}
}

func TestDrawRasterizesEachTopology(t *testing.T) {
	f := newFixture(t, 4, 2)
	const vertexShader = "layout(location = 0) in vec4 position; void main() { gl_Position = position; gl_PointSize = 1.0; }"
	f.SetPipeline(Pipeline{Program: f.buildProgram(vertexShader, "", "vec4(1)")})
	for topology, testCase := range map[Topology]struct {
		positions []mgl32.Vec2
		expected  string
	}{
		Points:    {[]mgl32.Vec2{{-0.75, -0.5}, {0.75, 0.5}}, "#......#"},
		Lines:     {[]mgl32.Vec2{{-1, 0.5}, {1, 0.5}}, "....####"},
		Triangles: {[]mgl32.Vec2{{-1, -1}, {1, -1}, {-1, 1}}, "###.#..."},
	} {
		f.clearTarget(mgl32.Vec4{})
		vertexArray := f.NewVertexArray(Attribute{Buffer: f.NewBuffer(toBytes(testCase.positions...)), ComponentCount: 2})
		f.Draw(&DrawCall{Topology: topology, VertexArray: vertexArray, Ranges: []Range{{0, int32(len(testCase.positions))}}})
		f.assertCoverage("topology", testCase.expected)
	}
}

func TestSetAttributeReplacesFormatAndDivisor(t *testing.T) {
	f, vertexArray := newColumnFixture(t)
	for _, testCase := range []struct {
		label     string
		attribute Attribute
		data      []byte
		expected  string
	}{
		{"float32 with offset and stride", Attribute{Offset: 4, Stride: 8}, toBytes[float32](7, 2, 7, 4), "..#..#.."},
		{"uint16 is not normalised", Attribute{ComponentType: Uint16}, toBytes[uint16](3, 6), "...#...#"},
		{"unorm8 is normalised", Attribute{ComponentType: Unorm8}, []byte{0, 255}, "#.#....."},
	} {
		f.clearTarget(mgl32.Vec4{})
		attribute := testCase.attribute
		attribute.Location, attribute.Buffer, attribute.ComponentCount = 1, f.NewBuffer(testCase.data), 1
		f.SetAttribute(vertexArray, attribute)
		f.Draw(&DrawCall{Topology: Points, VertexArray: vertexArray, Ranges: []Range{{0, 2}}})
		f.assertCoverage(testCase.label, testCase.expected)
	}
}

func TestDrawDoesNotAllocate(t *testing.T) {
	f, vertexArray := newColumnFixture(t)
	call := DrawCall{Topology: Points, VertexArray: vertexArray, Indices: f.NewBuffer(toBytes[uint32](0, 1, 2, 3)), Ranges: []Range{{0, 1}, {2, 2}}}
	for _, call.InstanceCount = range []int{0, 2} {
		if allocationCount := testing.AllocsPerRun(10, func() { f.Draw(&call) }); allocationCount > 0 {
			t.Errorf("InstanceCount %d: %v allocations per draw", call.InstanceCount, allocationCount)
		}
	}
}

func TestOnlyASoftwareRasterizerIsThrottled(t *testing.T) {
	f, vertexArray := newColumnFixture(t)
	call := DrawCall{Topology: Points, VertexArray: vertexArray, Indices: f.NewBuffer(make([]byte, 4*verticesPerFence)), Ranges: []Range{{0, verticesPerFence}}}
	for _, f.rasterizesOnCPU = range []bool{false, true} {
		for range len(f.commandQueue.fences) + 1 {
			f.Draw(&call)
		}
		if slices.ContainsFunc(f.commandQueue.fences[:], func(fence uintptr) bool { return (fence != 0) != f.rasterizesOnCPU }) {
			t.Errorf("rasterizesOnCPU %t: fences = %v", f.rasterizesOnCPU, f.commandQueue.fences)
		}
	}
	f.assertCoverage("throttled draws", "#.......")
}
