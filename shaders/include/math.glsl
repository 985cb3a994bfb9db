const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float maxComponent(vec3 v) { return max(v.r, max(v.g, v.b)); }
float minComponent(vec3 v) { return min(v.r, min(v.g, v.b)); }
float computeLuminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Like normalize, but finite for a zero vector.
vec3 safeNormalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// Returns the entry of the 2x2 Bayer matrix at pixel, from 0 to 3.
float getBayerIndex(vec2 pixel) {
    ivec2 cell = ivec2(pixel) & 1;
    return float(2 * (cell.x ^ cell.y) + cell.y);
}
