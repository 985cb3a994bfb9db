// Converts the visibility sums of ambient_accumulate.frag.glsl to the ambient occlusion textures that the surface
// shader and the floor shader sample.
#include "include/math.glsl"
#include "include/octahedral.glsl"
#include "include/occlusion_cache.glsl"

uniform sampler2D inputTexture, secondTexture;
uniform vec4 arguments[1];

#if defined(VOLUME)
out vec4 moments;

void main() {
    moments = texelFetch(inputTexture, ivec2(gl_FragCoord.xy), 0);
    moments.rgb = moments.rgb * 0.5 + 0.5;
}
#elif defined(FLOOR)
// arguments[0]: the size of a texel in UV (x), and the amplitude of the sampling noise (y).
in vec2 vUV;
out vec4 visibility;

float sampleVisibility(vec2 offset) {
    vec2 sum = textureLod(inputTexture, vUV + offset * arguments[0].x, 0.0).rg + 1e-6;
    return sum.x / sum.y;
}

// A bilateral filter smooths the edges of the individual shadow maps, but preserves the steep gradient of a contact
// shadow.
void main() {
    float center = (sampleVisibility(vec2(0.5)) + sampleVisibility(vec2(-0.5)) + sampleVisibility(vec2(0.5, -0.5)) + sampleVisibility(vec2(-0.5, 0.5))) / 4.0;
    const float GOLDEN_ANGLE = 2.39996;
    vec2 sum = vec2(center, 1.0);
    for (int i = 0; i < 48; i++) {
        // Opposite taps share a weight, so that a linear gradient is unchanged.
        vec2 offset = vec2(cos(GOLDEN_ANGLE * float(i)), sin(GOLDEN_ANGLE * float(i))) * (1.6 * sqrt(float(i) + 0.5));
        float mean = (sampleVisibility(offset) + sampleVisibility(-offset)) / 2.0;
        sum += vec2(mean, 1.0) * exp(-square((mean - center) / arguments[0].y) - float(i) / 32.0);
    }
    visibility = vec4(sum.x / sum.y);
}
#else
// arguments[0]: the world size of a pixel is x * depth + y.
// inputTexture and secondTexture are the G-buffer's positions and normals.
uniform sampler2D thirdTexture, fourthTexture; // the sums of the unoccluded light and of the total light
out uvec2 cacheTexel;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), lastPixel = textureSize(inputTexture, 0) - 1;
    vec4 position = texelFetch(inputTexture, pixel, 0), normals = texelFetch(secondTexture, pixel, 0);
    vec3 normal = decodeOctahedral(normals.xy), faceNormal = decodeOctahedral(normals.zw);
    float pixelSize = arguments[0].x * position.w + arguments[0].y;
    // A 3x3 tent filter over the neighbours in the same plane removes the shadow maps' aliasing.
    vec4 visible = vec4(1e-7), total = vec4(1e-7);
    for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1, neighbor = clamp(pixel + offset, ivec2(0), lastPixel);
        float planeDistance = abs(dot(texelFetch(inputTexture, neighbor, 0).xyz - position.xyz, faceNormal));
        float cosine = dot(decodeOctahedral(texelFetch(secondTexture, neighbor, 0).xy), normal);
        float weight = exp2(-float(abs(offset.x) + abs(offset.y))) * saturate(1.0 - planeDistance / pixelSize) * saturate(5.0 * cosine - 4.0);
        visible += weight * texelFetch(thirdTexture, neighbor, 0);
        total += weight * texelFetch(fourthTexture, neighbor, 0);
    }
    cacheTexel = uvec2(packUnorm4x8(sqrt(visible / total)), packDepthAndNormal(position.w, normals.xy));
}
#endif
