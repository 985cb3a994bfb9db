#include "compute/radix.glsl"

shared uint digitCounts[GROUP_SIZE];

void main() {
    uint thread = gl_LocalInvocationID.x;
    uvec2 range = getRange();
    digitCounts[thread] = 0u;
    synchronizeGroup();
    for (uint i = range.x + thread; i < range.y; i += GROUP_SIZE) {
        uint key = inputKeys[i];
        if (key != OMITTED_KEY) atomicAdd(digitCounts[getDigit(key)], 1u);
    }
    synchronizeGroup();
    rangeCounts[getRangeCountIndex(thread, gl_WorkGroupID.x)] = digitCounts[thread];
}
