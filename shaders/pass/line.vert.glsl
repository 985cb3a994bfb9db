// Lines are submitted as clip-space quads, since OpenGL 4.1 core has no wide lines.
layout(location = 0) in vec4 aClipPosition;
layout(location = 1) in vec4 aColor;
layout(location = 2) in vec2 aEdgeDistance; // in pixels: signed distance from the centre line, and half width

out vec4 vColor;
// The fragment shader divides xy by z, which gives interpolation that is linear in screen space. The noperspective
// qualifier is not used, because llvmpipe clips noperspective outputs incorrectly.
out vec3 vEdgeDistance;

void main() {
    gl_Position = aClipPosition;
    vColor = aColor;
    vEdgeDistance = vec3(aEdgeDistance, 1.0) * aClipPosition.w;
}
