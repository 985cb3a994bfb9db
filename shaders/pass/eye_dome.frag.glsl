// Eye-dome lighting (Boucheny, 2009): darkens a pixel by an amount that increases with its depth behind its neighbours.
#include "include/frame.glsl"
#include "include/srgb.glsl"
#include "include/outputs.glsl"

uniform sampler2D inputTexture; // depth
uniform vec4 arguments[2]; // 0: neighbour UV offset (xy), strength (z). 1: the linearised values at depth 0 and 1 (xy), 1 if perspective (z)
in vec2 vUV;

float sampleDepth(vec2 offset) { return textureLod(inputTexture, vUV + offset * arguments[0].xy, 0.0).r; }

// Returns log(distance) in a perspective view, and the distance in an orthographic view. A given surface slope then
// produces the same difference between adjacent pixels at any depth.
float toLogDistance(float depth) {
    float linear = mix(arguments[1].x, arguments[1].y, depth);
    return arguments[1].z > 0.0 ? -log(linear) : linear;
}

void main() {
    float depth = sampleDepth(vec2(0.0)), center = toLogDistance(depth);
    vec4 neighbors = vec4(
        toLogDistance(sampleDepth(vec2(1, 0))), toLogDistance(sampleDepth(vec2(-1, 0))),
        toLogDistance(sampleDepth(vec2(0, 1))), toLogDistance(sampleDepth(vec2(0, -1))));
    float obscurance = dot(max(center - neighbors, 0.0), vec4(arguments[0].z));
    writeDisplayColor(vec4(0.0, 0.0, 0.0, depth < 1.0 ? 0.8 * (1.0 - exp(-obscurance)) : 0.0));
}
