#ifdef OCCLUSION
#include "include/octahedral.glsl"
#include "include/occlusion_cache.glsl"

// The ambient occlusion volume. Each voxel stores the first moment of the unoccluded directions in rgb, and their
// fraction in alpha. The z slices are stacked vertically.
uniform sampler2D occlusionVolume;
// The screen-space ambient occlusion cache, with one texel per pixel of the view for which it was computed. x:
// sqrt(visibility), as four bytes. y: the packed depth and normal.
uniform usampler2D occlusionCache;

float sampleOcclusionVolume(vec3 normal) {
    // The offset along the normal excludes the voxels behind the surface from the trilinear filter.
    vec3 size = frame.volumeSize.xyz, voxel = (frame.toVolumeVoxel * vec4(vPosition + normal * (1.5 * frame.volumeSize.w), 1.0)).xyz;
    voxel = clamp(voxel, vec3(0.5), size - 0.5);
    float slice = floor(voxel.z - 0.5);
    vec2 uv = vec2(voxel.x / size.x, (slice + voxel.y / size.y) / size.z);
    vec4 moments = mix(textureLod(occlusionVolume, uv, 0.0), textureLod(occlusionVolume, uv + vec2(0.0, 1.0 / size.z), 0.0), voxel.z - 0.5 - slice);
    // The divisor normalises the visibility to 1 above an infinite plane.
    float visibility = (moments.a + 2.0 * dot(moments.rgb * 2.0 - 1.0, normal)) / (1.0 + 1.75 * dot(frame.volumeDirection.xyz, normal));
    return mix(1.0, saturate(visibility), frame.volumeDirection.w);
}

uvec2 fetchCacheTexel(ivec2 pixel) { return texelFetch(occlusionCache, clamp(pixel, ivec2(0), textureSize(occlusionCache, 0) - 1), 0).xy; }

float computeMismatch(uint word, float depth, float depthTolerance, vec2 encodedNormal) {
    return abs(uintBitsToFloat(word) - depth) / depthTolerance + 4.0 * distance(unpackNormal(word), encodedNormal);
}

// Returns the fraction of the environment's light that reaches the fragment: diffuse in rgb, specular in alpha.
vec4 sampleOcclusion(vec3 normal) {
    vec4 visibility = vec4(sampleOcclusionVolume(normal)), point = frame.toCachePixel * vec4(vPosition, 1.0);
    vec2 pixel = point.xy / point.w;
    float tolerance = 1.5 * frame.cacheParams.z * fwidth(point.z) + 2.0 * frame.cacheParams.y * point.w;
    uvec2 texel = fetchCacheTexel(ivec2(pixel));
#ifdef OCCLUSION_SEARCH
    // At an anti-aliased edge or crease the pixel's centre can belong to another face, while a neighbouring pixel
    // belongs to this face.
    vec2 encodedNormal = encodeOctahedral(normal);
    float mismatch = computeMismatch(texel.y, point.z, tolerance, encodedNormal);
    if (mismatch > 0.7) {
        for (int i = 0; i < 8; i++) {
            int cell = i + i / 4;
            uvec2 neighbor = fetchCacheTexel(ivec2(pixel) + ivec2(cell % 3, cell / 3) - 1);
            float neighborMismatch = computeMismatch(neighbor.y, point.z, tolerance, encodedNormal);
            texel = neighborMismatch < mismatch ? neighbor : texel;
            mismatch = min(mismatch, neighborMismatch);
        }
    }
#endif
    float error = abs(uintBitsToFloat(texel.y) - point.z);
    vec2 borderDistance = min(pixel, vec2(textureSize(occlusionCache, 0)) - pixel);
    vec4 cached = unpackUnorm4x8(texel.x);
    float weight = frame.cacheParams.x * saturate(2.0 - error / tolerance) * saturate(1.0 + min(borderDistance.x, borderDistance.y) / 64.0);
    return mix(visibility, cached * cached, point.w > 0.0 ? weight : 0.0);
}

// Returns visibility increased by multiple-bounce light, using the curve fit of Jimenez et al., 2016. The fit assumes a
// cavity whose walls have the surface's albedo. The increase is halved, because a separate occluder reflects less light
// than such a wall: the occluder's side that faces the surface is unlit.
vec3 addInterreflection(vec3 visibility, vec3 albedo) {
    visibility = mix(visibility, vec3(1.0), 0.03); // light from beyond the first bounce
    vec3 a = 2.0404 * albedo - 0.3324, b = 0.6417 - 4.7951 * albedo, c = 2.7552 * albedo + 0.6903;
    return (visibility + clamp(((visibility * a + b) * visibility + c) * visibility, visibility, vec3(1.0))) / 2.0;
}
#endif
