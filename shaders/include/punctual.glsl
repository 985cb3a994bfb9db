#ifdef LIGHTS
// Contains three sections, in order:
// 1. One texel per cell of the light grid, which subdivides the view frustum: the cell's first entry and entry count.
// 2. The lights, each followed by the matrix and atlas tile of each of its shadow maps.
// 3. The entries. An entry is the offset of a light's first texel.
uniform samplerBuffer lightTable;

// Returns the first entry and the entry count of the lights that affect this fragment.
ivec2 findLightEntries(vec3 position) {
    float slice = sqrt(max(dot(frame.lightDepthPlane, vec4(position, 1.0)), 0.0)) * frame.lightGridSize.z;
    ivec3 size = ivec3(frame.lightGridSize), cell = min(ivec3(gl_FragCoord.xy * frame.lightGridScale.xy, slice), size - 1);
    return ivec2(texelFetch(lightTable, (cell.z * size.y + cell.y) * size.x + cell.x).xy);
}

#ifdef SHADOWS
uniform sampler2DShadow shadowAtlas;

// Returns the light's visibility at position, from the first shadow map that contains position. maps.x is the first
// texel of the light's shadow maps in lightTable, and maps.y is their count.
float sampleShadow(ivec2 maps, vec3 position, vec3 normal) {
    for (int i = 0; i < maps.y; i++) {
        int texel = maps.x + 5 * i;
        mat4 toMap = mat4(texelFetch(lightTable, texel), texelFetch(lightTable, texel + 1), texelFetch(lightTable, texel + 2), texelFetch(lightTable, texel + 3));
        vec4 tile = texelFetch(lightTable, texel + 4); // xy: origin in the atlas. z: width in UV. w: a texel's world size at clip w = 1
        float texelSize = tile.w * abs((toMap * vec4(position, 1.0)).w), atlasTexel = 1.0 / float(textureSize(shadowAtlas, 0).x);
        // The offset along the normal exceeds the filter's radius, so a plane cannot shadow itself at any slope.
        vec4 point = toMap * vec4(position + normal * (2.2 * texelSize), 1.0);
        vec3 uvz = point.xyz / point.w;
        if (point.w > 0.0 && max(abs(uvz.x - 0.5), abs(uvz.y - 0.5)) < 0.5 - 2.0 * atlasTexel / tile.z) {
            // Four bilinear taps make a 3x3 tent filter, which averages the 2x2 dither of translucent casters exactly.
            vec3 center = vec3(tile.xy + uvz.xy * tile.z, min(uvz.z, 1.0) - 2e-7), offset = vec3(0.5, -0.5, 0.0) * atlasTexel;
            return 0.25 * (textureLod(shadowAtlas, center + offset.xxz, 0.0) + textureLod(shadowAtlas, center + offset.xyz, 0.0)
                + textureLod(shadowAtlas, center + offset.yxz, 0.0) + textureLod(shadowAtlas, center + offset.yyz, 0.0));
        }
    }
    return 1.0;
}
#endif

struct LightSample {
    vec3 direction;   // to the light
    vec3 illuminance; // illuminance of a surface that faces the light, with the attenuation that KHR_lights_punctual recommends
    float visibility;
};

LightSample sampleLight(int entry, vec3 position, vec3 faceNormal) {
    int texel = int(texelFetch(lightTable, entry).x);
    vec4 origin = texelFetch(lightTable, texel);        // homogeneous: w = 0 for a directional light
    vec4 intensity = texelFetch(lightTable, texel + 1); // w: inverse range
    vec4 cone = texelFetch(lightTable, texel + 2);      // xyz: the spot direction times the scale of the angular falloff. w: the falloff's offset
    vec3 toLight = origin.xyz - position * origin.w;
    float squaredDistance = max(dot(toLight, toLight), 1e-20), window = saturate(1.0 - square(squaredDistance * square(intensity.w)));
    LightSample light = LightSample(toLight * inversesqrt(squaredDistance), intensity.rgb, 1.0);
    light.illuminance *= window / squaredDistance * square(saturate(cone.w - dot(cone.xyz, light.direction)));
#ifdef SHADOWS
    vec3 lightFacingNormal = dot(faceNormal, light.direction) < 0.0 ? -faceNormal : faceNormal;
    light.visibility = sampleShadow(ivec2(texelFetch(lightTable, texel + 3).xy), position, lightFacingNormal);
#endif
    return light;
}
#endif
