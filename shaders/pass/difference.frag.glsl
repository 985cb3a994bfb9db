// Computes the largest per-channel difference of two images. With MAGNITUDE, the output is that difference. Otherwise
// the output is sampleColorMap(sqrt(difference)); where the images are equal, it is the first image in darkened
// greyscale.
#include "include/color_map.glsl"

uniform sampler2D inputTexture, secondTexture;
in vec2 vUV;
out vec4 fragColor;

void main() {
    vec4 first = texture(inputTexture, vUV), difference = abs(first - texture(secondTexture, vUV));
    float magnitude = max(max(difference.r, difference.g), max(difference.b, difference.a));
#ifdef MAGNITUDE
    fragColor = vec4(magnitude);
#else
    vec3 gray = vec3(0.45 * dot(first.rgb, vec3(0.3, 0.6, 0.1)));
    fragColor = vec4(mix(gray, sampleColorMap(sqrt(magnitude)), smoothstep(0.0, 4.0 / 255.0, magnitude)), 1.0);
#endif
}
