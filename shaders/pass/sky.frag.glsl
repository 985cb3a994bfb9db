#include "include/frame.glsl"
#include "include/srgb.glsl"
#include "include/tonemap.glsl"
#include "include/outputs.glsl"
#include "include/environment.glsl"

uniform sampler2D inputTexture;  // the panorama
uniform vec4 arguments[1];  // x: the blur amount, as a roughness value. y: blend weight of the source-resolution panorama
in vec2 vUV;

void main() {
    vec3 direction = safeNormalize((frame.clipToDirection * vec4(vUV * 2.0 - 1.0, 0.0, 1.0)).xyz);
    vec3 radiance = sampleSpecular(direction, arguments[0].x);
    if (arguments[0].y > 0.0) {
        vec2 uv = vec2(atan(direction.z, direction.x) / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
        radiance = mix(radiance, textureLod(inputTexture, uv, 0.0).rgb * frame.lightIntensity, arguments[0].y);
    }
    writeColors(vec4(toDisplayColor(radiance), 1.0), vec4(radiance, 1.0));
}
