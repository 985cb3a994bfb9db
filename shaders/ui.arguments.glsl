uniform vec4 arguments[3];
#define clipTransform arguments[0] // xy: scale, zw: offset
#define channelMask arguments[1]   // selects one channel of the image; zero selects RGB
#define alphaWeight arguments[2].x // 1 composites the image over a checkerboard, 0 ignores its alpha
