#include "compute/radix.glsl"

layout(std430, binding = 2) readonly buffer InputValues { uint inputValues[]; };
layout(std430, binding = 3) writeonly buffer OutputKeys { uint outputKeys[]; };
layout(std430, binding = 4) writeonly buffer OutputValues { uint outputValues[]; };
layout(std430, binding = 5) writeonly buffer Commands { uvec4 commands[]; }; // arguments of glDrawArraysIndirect

const uint MASK_WORD_COUNT = GROUP_SIZE / 32u;

shared uint digitOffsets[GROUP_SIZE];
shared uint threadMasks[MASK_WORD_COUNT * GROUP_SIZE]; // indexed by word, then by digit: one bit per thread, set if the thread's key has that digit

void writeCommands(uint count) {
    uint sliceLength = uint(arguments[0].z);
    for (uint i = gl_LocalInvocationID.x; i < uint(arguments[0].w); i += GROUP_SIZE) {
        uint first = min(i * sliceLength, count);
        commands[i] = uvec4(3u * min(count - first, sliceLength), 1u, 3u * first, 0u);
    }
}

// Returns the number of preceding threads in the work group whose key has the given digit.
uint rankThread(uint digit) {
    uint word = gl_LocalInvocationID.x / 32u, lowerBits = (1u << (gl_LocalInvocationID.x % 32u)) - 1u;
    int rank = bitCount(threadMasks[word * GROUP_SIZE + digit] & lowerBits);
    for (uint i = 0u; i < word; i++) rank += bitCount(threadMasks[i * GROUP_SIZE + digit]);
    return uint(rank);
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uvec2 range = getRange(), sums = scanGroup(digitTotals[thread]);
    if (isFirstPass() && gl_WorkGroupID.x == 0u) {
        if (thread == 0u) retainedCount = sums.y;
        writeCommands(sums.y);
    }
    digitOffsets[thread] = sums.x + rangeCounts[getRangeCountIndex(thread, gl_WorkGroupID.x)];
    for (uint first = range.x; first < range.y; first += GROUP_SIZE) {
        uint index = first + thread, key = OMITTED_KEY;
        if (index < range.y) key = inputKeys[index];
        uint digit = getDigit(key);
        for (uint i = 0u; i < MASK_WORD_COUNT; i++) threadMasks[i * GROUP_SIZE + thread] = 0u;
        synchronizeGroup();
        if (key != OMITTED_KEY) atomicOr(threadMasks[thread / 32u * GROUP_SIZE + digit], 1u << (thread % 32u));
        synchronizeGroup();
        if (key != OMITTED_KEY) {
            uint destination = digitOffsets[digit] + rankThread(digit);
            outputKeys[destination] = key;
            outputValues[destination] = isFirstPass() ? index : inputValues[index];
        }
        synchronizeGroup();
        for (uint i = 0u; i < MASK_WORD_COUNT; i++) digitOffsets[thread] += uint(bitCount(threadMasks[i * GROUP_SIZE + thread]));
    }
}
