#if defined(TRANSMISSION) || defined(DIFFUSE_TRANSMISSION)
// The ray segment through a volume; zero for a thin-walled material.
vec3 computeVolumePath(vec3 direction) {
#if defined(VOLUME) && defined(THICKNESS_MAP)
    return direction * vScale * material.thickness * THICKNESS_MAP.g;
#elif defined(VOLUME)
    return direction * vScale * material.thickness;
#else
    return vec3(0.0);
#endif
}

// Returns the fraction of the light that is not absorbed along path (Beer-Lambert law).
vec3 computeTransmittance(vec3 path) { return exp2(-material.absorption * length(path)); }
#endif

#ifdef TRANSMISSION
// The radiance of everything behind this surface, premultiplied by its coverage.
uniform sampler2D transmissionBuffer;
// The fraction of the background radiance that reaches this surface: transmittance * (1 - transmissionBuffer.a).
// sampleRefractedRadiance writes it.
vec3 uncoveredTransmittance;

float readTransmission() {
#ifdef TRANSMISSION_MAP
    return material.transmission * TRANSMISSION_MAP.r;
#else
    return material.transmission;
#endif
}

// Returns the factor for the transmission roughness. It is 0 at ior = 1, where rays are not refracted, and 1 for ior >=
// 1.5.
float computeIorRoughnessScale(float ior) { return saturate(2.0 * ior - 2.0); }

vec3 computeRefractedPath(Surface s, float ior) { return computeVolumePath(refract(-s.view, s.normal, 1.0 / ior)); }

vec4 sampleTransmissionBuffer(vec2 uv, float blur) {
#ifdef ROUGH_TRANSMISSION
    // At blur 1 the filter covers the image height. Four taps reduce the block artefacts of low-resolution levels.
    float level = max(10.0 * blur + frame.transmissionLodBias * min(8.0 * blur, 1.0) - 0.5, 0.0);
    vec2 offset = 0.45 * (exp2(level) - 1.0) / vec2(textureSize(transmissionBuffer, 0)), mirroredOffset = vec2(offset.x, -offset.y);
    return 0.25 * (textureLod(transmissionBuffer, uv + offset, level) + textureLod(transmissionBuffer, uv - offset, level)
        + textureLod(transmissionBuffer, uv + mirroredOffset, level) + textureLod(transmissionBuffer, uv - mirroredOffset, level));
#else
    return textureLod(transmissionBuffer, uv, 0.0);
#endif
}

vec3 sampleRefractedRadiance(Surface s, float ior) {
    vec3 path = computeRefractedPath(s, ior);
    vec4 exitPoint = camera.viewProjection * vec4(vPosition + path, 1.0);
    vec4 texel = sampleTransmissionBuffer(exitPoint.xy / exitPoint.w * 0.5 + 0.5, s.roughness * computeIorRoughnessScale(ior));
    vec3 transmittance = computeTransmittance(path);
    uncoveredTransmittance = transmittance * (1.0 - texel.a);
    return texel.rgb * transmittance + frame.backgroundRadiance.rgb * uncoveredTransmittance;
}

vec3 computeTransmittedRadiance(Surface s) {
#ifdef DISPERSION
    float iorSpread = (material.ior - 1.0) * 0.025 * material.dispersion;
    float red = sampleRefractedRadiance(s, material.ior - iorSpread).r, blue = sampleRefractedRadiance(s, material.ior + iorSpread).b;
    // Green is sampled last, so that uncoveredTransmittance is computed for the central ray.
    return vec3(red, sampleRefractedRadiance(s, material.ior).g, blue);
#else
    return sampleRefractedRadiance(s, material.ior);
#endif
}

// The BTDF for a light behind the surface is the BRDF for l reflected across the tangent plane.
vec3 evaluateBTDF(Surface s, vec3 l) {
    float alpha = computePunctualAlpha(s.roughness * sqrt(computeIorRoughnessScale(material.ior)));
    return evaluateGGX(s.normal, s.view, reflect(l, s.normal), alpha) * computeTransmittance(computeRefractedPath(s, material.ior));
}
#endif

#ifdef DIFFUSE_TRANSMISSION
// The diffuse transmission colour in rgb, and its factor in alpha.
vec4 readDiffuseTransmission() {
    vec4 diffuseTransmission = vec4(material.diffuseTransmissionColor, material.diffuseTransmission);
#ifdef DIFFUSE_TRANSMISSION_COLOR_MAP
    diffuseTransmission.rgb *= DIFFUSE_TRANSMISSION_COLOR_MAP.rgb;
#endif
#ifdef DIFFUSE_TRANSMISSION_MAP
    diffuseTransmission.a *= DIFFUSE_TRANSMISSION_MAP.a;
#endif
    diffuseTransmission.rgb *= computeTransmittance(computeVolumePath(vec3(inversesqrt(3.0))));
    return diffuseTransmission;
}
#endif
