uniform sampler2D specularMap;

// specularMap is an atlas with one octahedral environment map per roughness level. Samples the map of one level; scale
// is 2^-level.
vec3 sampleSpecularLevel(vec2 uv, float scale) {
    const float SIZE = float(SPECULAR_MAP_SIZE);
    vec2 texel = uv * (max(SIZE * scale, float(SPECULAR_MAP_MIN_SIZE)) - 1.0) + 0.5;
    return textureLod(specularMap, texel * vec2(0.5 / SIZE, 1.0 / SIZE) + vec2(1.0 - scale, 0.0), 0.0).rgb;
}

// Returns the prefiltered radiance from direction. ibl.computeLevelRoughness inverts the mapping from roughness to level.
vec3 sampleSpecular(vec3 direction, float roughness) {
    vec2 point = direction.xz * (0.5 / (abs(direction.x) + abs(direction.y) + abs(direction.z)));
    vec2 folded = 0.5 - abs(point.yx);
    folded = mix(folded, -folded, lessThan(point, vec2(0.0)));
    float level = float(SPECULAR_MAP_LEVEL_COUNT - 1) * roughness * (1.7 - 0.7 * roughness);
    float lowerLevel = min(floor(level), float(SPECULAR_MAP_LEVEL_COUNT - 2)), scale = intBitsToFloat(127 - int(lowerLevel) << 23);
    vec2 uv = (direction.y < 0.0 ? folded : point) + 0.5;
    return mix(sampleSpecularLevel(uv, scale), sampleSpecularLevel(uv, 0.5 * scale), level - lowerLevel) * frame.lightIntensity;
}

// Returns the dominant direction of the specular lobe, which moves from the reflection vector to the normal as
// roughness increases. At roughness 1 the microfacet distribution is uniform, so the direction equals the normal.
vec3 computeDominantDirection(vec3 reflected, vec3 normal, float roughness) { return mix(reflected, normal, square(square(roughness))); }

// Returns the irradiance divided by PI, which is the radiance of a white Lambertian surface with normal n.
vec3 evaluateIrradiance(vec3 n) {
    return max(frame.irradiance[0].rgb
        + n.x * (frame.irradiance[1].rgb + n.y * frame.irradiance[4].rgb)
        + n.y * (frame.irradiance[2].rgb + n.z * frame.irradiance[5].rgb + n.y * frame.irradiance[7].rgb)
        + n.z * (frame.irradiance[3].rgb + n.x * frame.irradiance[6].rgb)
        + (n.x * n.x - n.z * n.z) * frame.irradiance[8].rgb, 0.0);
}
