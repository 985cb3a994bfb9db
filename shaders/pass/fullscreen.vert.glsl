// Emits one triangle that covers the viewport, at the far plane.
out vec2 vUV; // [0, 1], with the origin at the bottom left

void main() {
    vUV = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(vUV * 2.0 - 1.0, 1.0, 1.0);
}
