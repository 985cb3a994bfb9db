package fbx

import (
	"errors"
	"math"

	"orbitviewer/internal/format/assimp/curve"
)

// ticksPerSecond defines FBX's unit of time, KTime.
const ticksPerSecond = 46186158000

// Bits of KeyAttrFlags.
const (
	flagConstant         = 0x2
	flagCubic            = 0x8
	flagWeightedRight    = 0x1000000
	flagWeightedNextLeft = 0x2000000
)

// attributeFloatCount is the number of values in KeyAttrDataFloat for each key attribute. Values 0 and 1 are the
// outgoing slope of the key and the incoming slope of the next key. Value 2 packs the two 16-bit tangent weights, and
// value 3 packs the velocities.
const attributeFloatCount = 4

// readCurve converts an AnimationCurve record. Key attribute i applies to the next KeyAttrRefCount[i] keys.
func (a *arrayReader) readCurve(r record) (*curve.Curve, error) {
	times := a.readArray(r.findChild("KeyTime"))
	for i := range times {
		times[i] /= ticksPerSecond
	}
	c, err := curve.New(times, a.readArray(r.findChild("KeyValueFloat")))
	if err != nil {
		return nil, err
	} else if c.ComponentCount != 1 {
		return nil, errors.New("there are more values than key times")
	}
	flags, data, keyCounts := a.readArray(r.findChild("KeyAttrFlags")), a.readArray(r.findChild("KeyAttrDataFloat")), a.readArray(r.findChild("KeyAttrRefCount"))
	key := 0
	for i := range min(len(flags), len(data)/attributeFloatCount, len(keyCounts)) {
		var attribute [attributeFloatCount]float32
		for j := range attribute {
			attribute[j] = toAttributeFloat(data[i*attributeFloatCount+j], r.file.isText())
		}
		for count := 0.0; count < keyCounts[i] && key < len(times)-1; count, key = count+1, key+1 {
			setInterpolation(c, key, uint32(int64(flags[i])), attribute)
		}
	}
	return c, nil
}

// toAttributeFloat decodes a value of KeyAttrDataFloat. Most text files store the bit pattern of the float32 as an
// integer.
func toAttributeFloat(number float64, isText bool) float32 {
	if isText && math.Abs(number) > math.MaxUint16 && number == math.Trunc(number) {
		return math.Float32frombits(uint32(int64(number)))
	}
	return float32(number)
}

func setInterpolation(c *curve.Curve, key int, flags uint32, attribute [attributeFloatCount]float32) {
	if flags&flagConstant != 0 {
		c.Interpolations[key] = curve.Step
	}
	if flags&flagCubic == 0 {
		return
	}
	if c.Interpolations[key] = curve.Bezier; c.InTangents == nil {
		c.InTangents, c.OutTangents = make([]float64, 2*len(c.Times)), make([]float64, 2*len(c.Times))
	}
	getTangentDuration := func(weightedFlag, packedWeight uint32) float64 {
		const weightScale = 9999 // the packed value of a weight of 1
		weight := 1.0 / 3
		if flags&weightedFlag != 0 {
			weight = min(float64(packedWeight&math.MaxUint16)/weightScale, 1)
		}
		return weight * (c.Times[key+1] - c.Times[key])
	}
	weights := math.Float32bits(attribute[2])
	right, left := getTangentDuration(flagWeightedRight, weights), getTangentDuration(flagWeightedNextLeft, weights>>16)
	c.OutTangents[2*key], c.OutTangents[2*key+1] = c.Times[key]+right, c.Values[key]+right*float64(attribute[0])
	c.InTangents[2*key+2], c.InTangents[2*key+3] = c.Times[key+1]-left, c.Values[key+1]-left*float64(attribute[1])
}
