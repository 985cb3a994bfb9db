// Shared declarations for one 8-bit pass of a stable radix sort, which has three steps: count, scan and scatter. Each
// work group processes a contiguous range of the entries, and each of its threads handles one value of the digit. The
// first pass removes the entries whose key is OMITTED_KEY.
#include "compute/compute.glsl"

uniform vec4 arguments[1]; // x: the digit's bit offset. y: the range count. z: the entries per indirect draw command. w: the command count

layout(std430, binding = 0) readonly buffer InputKeys { uint inputKeys[]; };
layout(std430, binding = 1) buffer State {
    uint initialCount;
    uint retainedCount;
    uint digitTotals[256];
    uint rangeCounts[]; // indexed by digit, then by range; the scan step replaces each count by the sum over the preceding ranges
};

bool isFirstPass() { return arguments[0].x == 0.0; }

uint getDigit(uint key) { return (key >> uint(arguments[0].x)) & 255u; }

uint getRangeCountIndex(uint digit, uint range) { return digit * uint(arguments[0].y) + range; }

// Returns the start and the end of this work group's entries.
uvec2 getRange() {
    uint count = isFirstPass() ? initialCount : retainedCount;
    uint rangeLength = (count / (uint(arguments[0].y) * GROUP_SIZE) + 1u) * GROUP_SIZE;
    return min(uvec2(gl_WorkGroupID.x, gl_WorkGroupID.x + 1u) * rangeLength, count);
}

void synchronizeGroup() {
    memoryBarrierShared();
    barrier();
}

shared uint partialSums[GROUP_SIZE];

// Sums the argument over the threads of the work group. Returns the exclusive prefix sum in x, and the total in y.
uvec2 scanGroup(uint value) {
    uint thread = gl_LocalInvocationID.x, sum = value;
    for (uint stride = 1u; stride < GROUP_SIZE; stride *= 2u) {
        partialSums[thread] = sum;
        synchronizeGroup();
        if (thread >= stride) sum += partialSums[thread - stride];
        synchronizeGroup();
    }
    partialSums[thread] = sum;
    synchronizeGroup();
    uint total = partialSums[GROUP_SIZE - 1u];
    synchronizeGroup();
    return uvec2(sum - value, total);
}
