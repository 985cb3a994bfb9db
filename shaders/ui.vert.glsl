#include "ui.arguments.glsl"

layout(location = 0) in vec2 aPosition;
layout(location = 1) in vec2 aUV;
layout(location = 2) in vec4 aColor;

out vec2 vUV;
out vec4 vColor;

void main() {
    vUV = aUV;
    vColor = aColor;
    gl_Position = vec4(aPosition * clipTransform.xy + clipTransform.zw, 0.0, 1.0);
}
