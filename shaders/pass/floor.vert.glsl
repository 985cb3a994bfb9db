#include "include/frame.glsl"

uniform vec4 arguments[4]; // 0 to 2: a corner of the floor and its two edges. 3: its normal
out vec2 vUV;
out vec3 vPosition;

void main() {
    // The quad has six vertices. Bit i of 0x16 is the U coordinate of vertex i, and bit i of 0x34 is its V coordinate.
    vUV = vec2(0x16 >> gl_VertexID & 1, 0x34 >> gl_VertexID & 1);
    vPosition = arguments[0].xyz + vUV.x * arguments[1].xyz + vUV.y * arguments[2].xyz;
    gl_Position = camera.viewProjection * vec4(vPosition, 1.0);
}
