#include "include/frame.glsl"
#include "include/srgb.glsl"
#include "include/outputs.glsl"

in vec4 vColor;
in vec3 vEdgeDistance;

void main() { writeDisplayColor(vColor * clamp((vEdgeDistance.y - abs(vEdgeDistance.x)) / vEdgeDistance.z, 0.0, 1.0)); }
