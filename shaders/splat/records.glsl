// Decodes the splat records of resource.SplatSet. In view space, x is right, y is up and z is depth.

// Matches splatBlock in internal/render/pass.
layout(std140) uniform Splats {
    mat4 viewToClip;
    vec4 frustum;      // the half size of the untiled image at depth d is frustum.xy * d + frustum.zw
    vec4 sectionPlane; // positive on the retained side
    vec4 viewport;     // xy: the size of a pixel in clip space. zw: pixels per unit, at depth 1 in perspective
    vec3 lodEye;       // the eye position from which the splats were sorted
    float lodVariance; // variance added to a splat that replaces the splats that the LOD omits, in squared pixels
    vec2 lodThreshold; // the LOD threshold at distance d from lodEye is x * d * d + y
    float filterVariance;        // low-pass filter variance that is added to every splat, in squared pixels
    float trainedFilterVariance; // the low-pass filter variance that the splats were trained with, converted to squared rendered pixels
    float nearDepth;
    float perspective; // 1, or 0 if orthographic
    uint instanceCount;
    uint splatCount;
    uvec4 firstInstance[4];
} splats;

uniform usamplerBuffer splatRecords;
uniform usamplerBuffer splatInstances;

// An instance has four texels: three matrix rows, then its first splat index, first texel, flags and scale. These
// constants are the bits of the flags.
const uint DEGREE_MASK = 3u, IS_VISIBLE = 4u, IS_SELECTED = 8u, IS_ANTIALIASED = 16u, IS_LINEAR = 32u, IS_X_RAYED = 64u;

#ifdef SINGLE_INSTANCE
int findInstance(uint index) { return 0; }
#define FETCH_INSTANCE(instance, texel) splats.firstInstance[texel]
#else
#define FETCH_INSTANCE(instance, texel) texelFetch(splatInstances, 4 * instance + texel)
int findInstance(uint index) {
    int first = 0;
    for (int count = int(splats.instanceCount); count > 1; count -= count / 2) {
        int middle = first + count / 2;
        if (FETCH_INSTANCE(middle, 3).x <= index) first = middle;
    }
    return first;
}
#endif

struct Splat {
    mat3 toView; // the linear part of its instance's transform
    float instanceScale;
    uint flags;
    int firstTexel;

    vec3 center; // in view space
    float opacity;
    float lodRadius;
    uint harmonicScaleBits;

    vec3 scale;
    vec3 rotation; // the rotation quaternion q, stored as q.xyz / (1 + q.w)
    uint colorBits;
};

// Decodes the high 16 bits of each word as an unsigned float with 8 exponent bits and 8 mantissa bits. This is the
// inverse of scene.PackMagnitude.
vec3 unpackMagnitudes(uvec3 words) { return uintBitsToFloat(words >> 16 << 15); }

// Returns position transformed by one matrix row. It avoids fused multiply-add, so that its rounding matches the CPU
// sort in package splatsort.
float transformCoordinate(vec4 row, vec3 position) {
    precise float coordinate = row.x * position.x + row.y * position.y + row.z * position.z + row.w;
    return coordinate;
}

Splat fetchSplat(uint index) {
    int instance = findInstance(index);
    vec4 rowX = uintBitsToFloat(FETCH_INSTANCE(instance, 0));
    vec4 rowY = uintBitsToFloat(FETCH_INSTANCE(instance, 1));
    vec4 rowZ = uintBitsToFloat(FETCH_INSTANCE(instance, 2));
    uvec4 header = FETCH_INSTANCE(instance, 3);
    uint degree = header.z & DEGREE_MASK;

    Splat splat;
    splat.toView = transpose(mat3(rowX.xyz, rowY.xyz, rowZ.xyz));
    splat.instanceScale = uintBitsToFloat(header.w);
    splat.flags = header.z;
    splat.firstTexel = int(header.y + (index - header.x) * (2u + (degree + 1u) / 2u));

    uvec4 first = texelFetch(splatRecords, splat.firstTexel), second = texelFetch(splatRecords, splat.firstTexel + 1);
    vec3 position = uintBitsToFloat(first.xyz);
    splat.center = vec3(transformCoordinate(rowX, position), transformCoordinate(rowY, position), transformCoordinate(rowZ, position));
    splat.opacity = float(first.w & 255u) / 255.0;
    splat.harmonicScaleBits = (first.w >> 8) & 255u;
    splat.lodRadius = unpackMagnitudes(first.www).x;
    splat.scale = unpackMagnitudes(second.xyz);
    splat.rotation = vec3(ivec3(second.xyz << 16) >> 16) / 32767.0;
    splat.colorBits = second.w;
    return splat;
}

// Returns the largest standard deviation in view space.
float getMaxScale(Splat splat) { return splat.instanceScale * max(splat.scale.x, max(splat.scale.y, splat.scale.z)); }
