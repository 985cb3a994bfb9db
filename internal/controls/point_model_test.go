package controls

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
)

func TestFramingOfAPointDoesNotDependOnThePreviousModel(t *testing.T) {
	frameAfterModel := func(size float64) Pose {
		c, up := New(&camera.Camera{Width: 100, Height: 100}, nil), mgl64.Vec3{0, 1, 0}
		c.SetModel(mgl64.Vec3{}, mgl64.Vec3{size, size, size}, up)
		c.SetModel(mgl64.Vec3{1, 2, 3}, mgl64.Vec3{1, 2, 3}, up)
		c.FrameModel()
		return c.GetPose()
	}
	if afterSmall, afterLarge := frameAfterModel(0.01), frameAfterModel(100); afterSmall != afterLarge {
		t.Errorf("pose = %+v after a small model and %+v after a large model, expected equal poses", afterSmall, afterLarge)
	}
}
