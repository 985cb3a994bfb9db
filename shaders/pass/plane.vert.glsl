// Emits one triangle that covers the viewport, with the depth of the plane in arguments[0].
uniform vec4 arguments[1]; // the plane's depth in normalised device coordinates is x * arguments[0].x + y * arguments[0].y + arguments[0].z

void main() {
    vec2 position = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(position, dot(vec3(position, 1.0), arguments[0].xyz), 1.0);
}
