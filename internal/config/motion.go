package config

// Motion selects what is animated in an exported file.
type Motion string

// The values of the motion option.
const (
	MotionAuto      Motion = "auto"
	MotionStill     Motion = "still"
	MotionTurntable Motion = "turntable"
	MotionClip      Motion = "clip"
	MotionBoth      Motion = "both"
)

// MaxFrameCount is the maximum number of frames in one export.
const MaxFrameCount = 100_000

func listMotionOptions() []Option {
	const minSeconds, maxSeconds = 0.01, 86_400
	return []Option{
		newIntegerOption("turntable", "FRAMES", "Write this many frames of one turn about the model; it plays the clip that --animation names", 0, MaxFrameCount,
			func(c *Config) *int { return &c.TurntableFrameCount }).markCommon(),
		newChoiceOption("motion", "What moves in the output; both plays the clip on a turntable", []Motion{MotionAuto, MotionStill, MotionTurntable, MotionClip, MotionBoth},
			func(c *Config) *Motion { return &c.Motion }),
		bindOptional(Option{Name: "duration", Help: "Length of an animation in seconds; auto is that of the clip, or 4 for a turn", Kind: Text, Placeholder: "SECONDS"},
			func(c *Config) *Optional[float64] { return &c.Duration },
			func(text string) (float64, error) { return parseNumberInRange(text, minSeconds, maxSeconds) }, FormatNumber).markCommon(),
		newNumberOption("frame-rate", "Frames per second of an animation; at most 50 in a GIF", 0.1, 240,
			func(c *Config) *float64 { return &c.FrameRate }).markCommon(),
	}
}
