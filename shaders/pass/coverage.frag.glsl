// Each output texel represents a square tile of a depth-peeled layer. It is 1 if the layer covers any sample of the tile.
#ifdef MULTISAMPLE
uniform sampler2DMS inputTexture;
const int SAMPLE_COUNT = 4;
#else
uniform sampler2D inputTexture; // the layer's depth, which is 0 at uncovered samples
const int SAMPLE_COUNT = 1;
#endif
uniform vec4 arguments[2]; // 0: the minimum (xy) and maximum (zw) pixel to read; 1: the tile size in pixels (x)
out vec4 coverage;

void main() {
    int tileSize = int(arguments[1].x);
    ivec2 origin = ivec2(arguments[0].xy) + ivec2(gl_FragCoord.xy) * tileSize;
    float depth = 0.0;
    for (int i = 0; i < tileSize * tileSize; i++) {
        ivec2 pixel = min(origin + ivec2(i % tileSize, i / tileSize), ivec2(arguments[0].zw));
        for (int index = 0; index < SAMPLE_COUNT; index++) depth = max(depth, texelFetch(inputTexture, pixel, index).r);
    }
    coverage = vec4(depth > 0.0 ? 1.0 : 0.0);
}
