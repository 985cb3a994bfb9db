// An 8x8 checkerboard whose cells are labelled from A1, at the top left of the image, to H8. Red increases with U and green
// with V. The labels show mirroring and rotation.

const uvec2 GLYPHS[] = CHECKER_GLYPHS;
const vec2 GLYPH_SIZE = vec2(5.0, 7.0);

float readGlyphPixel(uvec2 glyph, ivec2 pixel) {
    int bit = pixel.y * 5 + pixel.x;
    bool isInside = all(lessThan(uvec2(pixel), uvec2(GLYPH_SIZE)));
    return isInside ? float((bit < 32 ? glyph.x : glyph.y) >> (bit & 31) & 1u) : 0.0;
}

// Bilinear interpolation followed by a threshold rounds the glyph's corners and connects diagonally adjacent pixels.
float computeGlyphCoverage(uvec2 glyph, vec2 position, float pixelSize) {
    ivec2 pixel = ivec2(floor(position - 0.5));
    vec2 weight = fract(position - 0.5);
    float value = mix(mix(readGlyphPixel(glyph, pixel), readGlyphPixel(glyph, pixel + ivec2(1, 0)), weight.x),
                      mix(readGlyphPixel(glyph, pixel + ivec2(0, 1)), readGlyphPixel(glyph, pixel + 1), weight.x), weight.y);
    return saturate((value - 0.42) / clamp(pixelSize, 1e-3, 0.84) + 0.5);
}

vec3 evaluateChecker(vec2 uv) {
    const float CELL_SIZE = 16.0; // in glyph pixels
    vec2 cell = uv * 8.0, cellsPerPixel = max(fwidth(cell), 1e-6);
    vec2 squareWave = clamp((abs(fract(cell / 2.0 - 0.25) - 0.5) - 0.25) / (cellsPerPixel / 2.0), -0.5, 0.5);
    vec3 color = mix(vec3(0.35, 0.42, 0.7), vec3(0.95, 0.88, 0.6), vec3(fract(uv), 0.5)) * (0.9 + 0.7 * squareWave.x * squareWave.y);

    ivec2 index = ivec2(floor(cell)) & 7;
    vec2 position = (fract(cell) - 0.5) * CELL_SIZE + vec2(0.0, GLYPH_SIZE.y / 2.0);
    bool isLetter = position.x < 0.0;
    position.x += isLetter ? GLYPH_SIZE.x + 0.6 : -0.6;
    float pixelSize = CELL_SIZE * max(cellsPerPixel.x, cellsPerPixel.y);
    // Labels that are too small to read fade out instead of aliasing.
    float coverage = computeGlyphCoverage(GLYPHS[isLetter ? index.x : 8 + index.y], position, pixelSize) * saturate(2.5 - pixelSize);
    return mix(min(color, 1.0), vec3(0.06), coverage);
}
