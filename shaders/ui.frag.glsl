// User interface shader. Colours are sRGB throughout; the output is premultiplied.
#include "ui.arguments.glsl"

uniform sampler2D inputTexture;

in vec2 vUV;
in vec4 vColor;
out vec4 fragColor;

void main() {
#if defined(IMAGE)
    vec4 texel = texture(inputTexture, vUV);
    vec3 color = channelMask == vec4(0.0) ? texel.rgb : vec3(dot(texel, channelMask));
    ivec2 cell = ivec2(gl_FragCoord.xy) / 8;
    vec3 checkerColor = vec3(((cell.x + cell.y) & 1) == 0 ? 0.22 : 0.3);
    fragColor = vec4(mix(checkerColor, color, mix(1.0, texel.a, alphaWeight)), 1.0);
#elif defined(UV_LINES)
    fragColor = vec4(0.3, 1.0, 0.75, 1.0) * 0.55;
#else // FONT_ATLAS: the red channel is coverage
    fragColor = vec4(vColor.rgb, 1.0) * vColor.a * texture(inputTexture, vUV).r;
#endif
}
