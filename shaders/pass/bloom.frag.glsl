#include "include/frame.glsl"
#include "include/srgb.glsl"

uniform sampler2D inputTexture;
uniform vec4 arguments[1];
in vec2 vUV;
out vec4 fragColor;

#ifdef THRESHOLD
// Extracts the radiance above display white. The clamp prevents a one-pixel highlight from flickering.
void main() {
    vec3 radiance = textureLod(inputTexture, vUV, 0.0).rgb * frame.exposure;
    float peak = max(maxComponent(radiance), 1e-6);
    fragColor = vec4(radiance * (clamp(peak - 1.0, 0.0, 8.0) / peak), 1.0);
}
#else
// Sums four octaves of blur, with 8 taps each. arguments[0].x is the mip level of the first octave.
void main() {
    const float GOLDEN_ANGLE = 2.39996323;
    vec3 bloom = vec3(0.0);
    for (int i = 0; i < 32; i++) {
        float level = arguments[0].x + float(i / 8), angle = GOLDEN_ANGLE * float(i), radius = 0.6 * sqrt(float(i % 8) + 0.5);
        vec2 offset = vec2(cos(angle), sin(angle)) * radius * exp2(level) / vec2(textureSize(inputTexture, 0));
        bloom += textureLod(inputTexture, vUV + offset, level).rgb;
    }
    bloom = encodeSRGB(1.0 - exp(-0.25 / 32.0 * bloom)) * smoothstep(0.0, 0.3, maxComponent(bloom));
    fragColor = vec4(bloom, maxComponent(bloom));
}
#endif
