#ifdef IRIDESCENCE
// Thin-film interference (Belcour and Barla, 2017), as specified by KHR_materials_iridescence.
struct ThinFilm {
    vec3 dielectric, metal; // reflectance in the view direction
    float strength;
};

// The spectral sensitivity in linear sRGB for an optical path difference in nanometres, from Gaussian fits of the XYZ curves.
vec3 evaluateSensitivity(float pathDifference, vec3 phaseShift) {
    const vec4 AMPLITUDE = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
    const vec4 CENTER = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 VARIANCE = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    float phase = 2e-9 * PI * pathDifference;
    vec4 lobes = AMPLITUDE * sqrt(2.0 * PI * VARIANCE) * cos(CENTER * phase + phaseShift.xyzx) * exp(-VARIANCE * square(phase));
    vec3 xyz = vec3(lobes.x + lobes.w, lobes.yz);
    return xyz * mat3(3.2404542, -1.5371385, -0.4985314, -0.9692660, 1.8760108, 0.0415560, 0.0556434, -0.2040259, 1.0572252);
}

vec3 computeThinFilmReflectance(vec3 baseF0, float thickness, float cosView) {
    // At thickness 0 the result must equal the base reflectance.
    float ior = mix(1.0, material.iridescenceIor, smoothstep(0.0, 0.03, thickness));
    float cosInside = sqrt(max(1.0 - (1.0 - square(cosView)) / square(ior), 0.0));
    vec3 sqrtF0 = sqrt(clamp(baseF0, 0.0, 0.9999));
    vec3 baseIor = (1.0 + sqrtF0) / (1.0 - sqrtF0), amplitudeRatio = (baseIor - ior) / (baseIor + ior);
    vec3 outerReflectance = evaluateFresnel(vec3(square((ior - 1.0) / (ior + 1.0))), cosView);
    vec3 innerReflectance = evaluateFresnel(amplitudeRatio * amplitudeRatio, cosInside);

    vec3 outerTransmittance = 1.0 - outerReflectance, roundTrip = clamp(outerReflectance * innerReflectance, 1e-5, 0.9999);
    vec3 multipleReflectance = outerTransmittance * outerTransmittance * innerReflectance / (1.0 - roundTrip);
    vec3 phaseShift = PI * (1.0 + vec3(lessThan(baseIor, vec3(ior))));
    float pathDifference = 2.0 * ior * thickness * cosInside;
    vec3 orders = sqrt(roundTrip) * evaluateSensitivity(pathDifference, phaseShift)
        + roundTrip * evaluateSensitivity(2.0 * pathDifference, 2.0 * phaseShift);
    return max(outerReflectance + multipleReflectance + 2.0 * (multipleReflectance - outerTransmittance) * orders, 0.0);
}

ThinFilm readThinFilm(Surface s) {
    float strength = material.iridescence, thickness = material.iridescenceThickness.y;
#ifdef IRIDESCENCE_MAP
    strength *= IRIDESCENCE_MAP.r;
#endif
#ifdef IRIDESCENCE_THICKNESS_MAP
    thickness = mix(material.iridescenceThickness.x, thickness, IRIDESCENCE_THICKNESS_MAP.g);
#endif
    return ThinFilm(
        computeThinFilmReflectance(s.f0 * s.specular, thickness, s.cosView), computeThinFilmReflectance(s.color, thickness, s.cosView),
        thickness > 0.0 ? strength : 0.0);
}
#endif
