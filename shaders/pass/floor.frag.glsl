// Draws the floor shadow in black, with an opacity that increases with the fraction of the light that the model
// occludes.
#include "include/frame.glsl"
#include "include/srgb.glsl"
#include "include/outputs.glsl"
#include "include/environment.glsl"
#include "include/punctual.glsl"

uniform sampler2D inputTexture; // the unoccluded fraction of the environment's light
uniform vec4 arguments[4];
in vec2 vUV;
in vec3 vPosition;

void main() {
    float visibility = textureLod(inputTexture, vUV, 0.0).r;
#ifdef SHADOWS
    vec3 normal = arguments[3].xyz;
    vec2 illuminance = (PI * computeLuminance(evaluateIrradiance(normal)) + 1e-6) * vec2(visibility, 1.0); // x: with shadows. y: without shadows
    ivec2 entries = findLightEntries(vPosition);
    for (int i = 0; i < entries.y; i++) {
        LightSample light = sampleLight(entries.x + i, vPosition, normal);
        illuminance += computeLuminance(light.illuminance) * saturate(dot(light.direction, normal)) * vec2(light.visibility, 1.0);
    }
    visibility = illuminance.x / illuminance.y;
#endif
    // Blending acts on sRGB-encoded values, so the physically correct factor is about pow(visibility, 0.45). The
    // exponent 0.75 makes the shadow visible on a dark background.
    float opacity = 0.85 * (1.0 - pow(max(visibility, 1e-6), 0.75));
    opacity *= 1.0 - smoothstep(0.3, 0.5, distance(vUV, vec2(0.5)));
    // An ordered dither prevents 8-bit banding. On a coloured background, each channel would band at different
    // positions.
    opacity += min(opacity, 0.004) * (getBayerIndex(gl_FragCoord.xy) - 1.5) / 1.5;
    writeDisplayColor(vec4(0.0, 0.0, 0.0, opacity));
}
