#if defined(TONE_NEUTRAL)
// Khronos PBR Neutral.
vec3 applyToneMapping(vec3 radiance) {
    const float SHOULDER = 0.76, HEADROOM = 1.0 - SHOULDER, DESATURATION = 0.15;
    float toe = min(minComponent(radiance), 0.08);
    radiance -= toe - 6.25 * toe * toe;
    float peak = max(maxComponent(radiance), SHOULDER);
    float mappedPeak = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - SHOULDER);
    return mix(vec3(mappedPeak), radiance * (mappedPeak / peak), 1.0 / (DESATURATION * (peak - mappedPeak) + 1.0));
}
#elif defined(TONE_ACES)
// Narkowicz's fit of the ACES curve.
vec3 applyToneMapping(vec3 radiance) {
    vec3 x = 0.6 * radiance;
    return min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0);
}
#elif defined(TONE_AGX)
// AgX (Sobotka, 2022): desaturating primaries, 16.5 stops of log encoding, and a sigmoid through middle grey.
vec3 applyToneMapping(vec3 radiance) {
    const mat3 INSET = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const float PIVOT = 10.0 / 16.5, SLOPE = 2.0;
    vec3 x = clamp((log2(max(INSET * radiance, 1e-10) / 0.18) + 10.0) / 16.5, 0.0, 1.0) - PIVOT;
    // The toe and the shoulder have the powers 3 and 3.25, and are scaled to end at 0 and 1.
    bvec3 isToe = lessThan(x, vec3(0.0));
    vec3 power = mix(vec3(3.25), vec3(3.0), isToe), scale = mix(vec3(0.541464), vec3(0.512277), isToe);
    vec3 encoded = 0.5 + SLOPE * x / pow(1.0 + pow(abs(SLOPE * x) / scale + 1e-10, power), 1.0 / power);
    return pow(clamp(inverse(INSET) * encoded, 1e-10, 1.0), vec3(2.2));
}
#elif defined(TONE_REINHARD)
vec3 applyToneMapping(vec3 radiance) { return radiance / (1.0 + radiance); }
#else
vec3 applyToneMapping(vec3 radiance) { return min(radiance, 1.0); }
#endif

vec3 toDisplayColor(vec3 radiance) { return encodeSRGB(applyToneMapping(radiance * frame.exposure)); }
