// Each work group computes the exclusive prefix sum of the per-range counts of one digit value.
#include "compute/radix.glsl"

void main() {
    uint digit = gl_WorkGroupID.x, rangeCount = uint(arguments[0].y), total = 0u;
    for (uint first = 0u; first < rangeCount; first += GROUP_SIZE) {
        uint range = first + gl_LocalInvocationID.x, index = getRangeCountIndex(digit, range), count = 0u;
        if (range < rangeCount) count = rangeCounts[index];
        uvec2 sums = scanGroup(count);
        if (range < rangeCount) rangeCounts[index] = total + sums.x;
        total += sums.y;
    }
    if (gl_LocalInvocationID.x == 0u) digitTotals[digit] = total;
}
