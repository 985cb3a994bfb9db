#include "include/frame.glsl"
#include "include/srgb.glsl"
#include "include/outputs.glsl"

uniform sampler2D inputTexture; // the coverage of all X-ray layers, in alpha
uniform vec4 arguments[1]; // the premultiplied colour at full coverage
in vec2 vUV;

void main() { writeDisplayColor(arguments[0] * textureLod(inputTexture, vUV, 0.0).a); }
