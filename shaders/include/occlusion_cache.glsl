// Returns the second 32-bit word of a texel of the screen-space ambient occlusion cache. The high 24 bits are the high
// bits of the float depth. The low 8 bits are the octahedrally encoded normal.
uint packDepthAndNormal(float depth, vec2 normal) {
    uvec2 code = uvec2(normal * 15.0 + 0.5);
    return floatBitsToUint(depth) & ~255u | code.x << 4 | code.y;
}

vec2 unpackNormal(uint word) { return vec2(word >> 4 & 15u, word & 15u) / 15.0; }
