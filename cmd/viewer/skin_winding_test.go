package main_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

func TestSkinWindingDependsOnlyOnInfluencingJoint(t *testing.T) {
	for _, scales := range [][2]int{{-1, 1}, {1, -1}} {
		t.Run(fmt.Sprint("joint scales ", scales), func(t *testing.T) {
			fixture := newParallelFixture(t)
			quad := fixture.newUnlitQuad(green).WithAttribute("WEIGHTS_0", fixture.addQuadAttribute(1, 0, 0, 0)).
				WithAttribute("JOINTS_0", gltftest.AddAccessor(fixture.Builder, "VEC4", false, slices.Repeat([]uint8{1, 0, 0, 0}, 4)...))
			skin := fixture.Add("skins", `{"joints": [%d, %d]}`,
				fixture.AddNode(`{"scale": [%d, 1, 1]}`, scales[0]), fixture.AddNode(`{"scale": [%d, 1, 1]}`, scales[1]))
			fixture.AddNode(`{"name": "skinned", "mesh": %d, "skin": %d}`, fixture.AddMesh(quad), skin)
			assertSquareAt(t, fixture.renderFrontView(), 0)
			assertContainsAll(t, strings.Join(fixture.RunScript("pick 30 31", buildFrontViewArguments("model.glb")...), ""), "skinned")
		})
	}
}
