#include "include/frame.glsl"
#include "include/srgb.glsl"
#include "include/outputs.glsl"

flat in vec4 vColor;
in vec2 vOffset;

void main() {
    const float SQUARED_CUTOFF = 9.0; // the square of 3 standard deviations; must match CUTOFF in visibility.glsl
    float squaredDistance = dot(vOffset, vOffset), opacity = min(vColor.a * exp(-0.5 * squaredDistance), 1.0);
    if (squaredDistance > SQUARED_CUTOFF || opacity < MIN_OPACITY) discard;
#if defined(SELECTION_MASK)
    writeColors(vec4(1.0), vec4(0.0));
#elif defined(DEPTH_ONLY)
    writeColors(vec4(0.0), vec4(0.0));
#else
    writeDisplayColor(vec4(vColor.rgb, 1.0) * opacity);
#endif
}
