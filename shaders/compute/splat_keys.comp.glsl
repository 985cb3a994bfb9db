#include "compute/compute.glsl"
#include "splat/records.glsl"
#include "splat/visibility.glsl"

layout(std430, binding = 0) writeonly buffer Keys { uint keys[]; };

void main() {
    for (uint index = gl_GlobalInvocationID.x; index < splats.splatCount; index += gl_NumWorkGroups.x * GROUP_SIZE) {
        Splat splat = fetchSplat(index);
        keys[index] = isDrawn(splat) ? computeSortKey(splat.center) : OMITTED_KEY;
    }
}
