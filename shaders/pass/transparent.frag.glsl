// Outputs transparent black, which leaves the colour attachments unchanged under blending, for a depth-only draw.
#include "include/frame.glsl"
#include "include/srgb.glsl"
#include "include/outputs.glsl"

void main() { writeColors(vec4(0.0), vec4(0.0)); }
