// Real spherical harmonics with the Condon-Shortley phase, as in KHR_gaussian_splatting; see scene.SplatShading.

// Returns the weighted sum of the eight RGB coefficients in a texel. Each coefficient is packed as signed 5-, 6- and
// 5-bit integers. The caller normalises the sum.
vec3 sumCoefficients(int texel, vec4 evenWeights, vec4 oddWeights) {
    ivec4 words = ivec4(texelFetch(splatRecords, texel));
    return vec3(
        dot(vec4(words << 27 >> 27), evenWeights) + dot(vec4(words << 11 >> 27), oddWeights),
        dot(vec4(words << 21 >> 26), evenWeights) + dot(vec4(words << 5 >> 26), oddWeights),
        dot(vec4(words << 16 >> 27), evenWeights) + dot(vec4(words >> 27), oddWeights));
}

// direction is the unit vector from the eye to the splat, in the object space of the splat's instance.
vec3 sumHarmonics(Splat splat, vec3 direction) {
    uint degree = splat.flags & DEGREE_MASK;
    float x = direction.x, y = direction.y, z = direction.z, xx = x * x, yy = y * y, zz = z * z;
    vec3 sum = vec3(0.0);
#if MAX_DEGREE >= 1
    if (degree >= 1u) {
        sum += sumCoefficients(splat.firstTexel + 2,
            vec4(-0.4886025 * y, -0.4886025 * x, -1.0925484 * y * z, -1.0925484 * x * z),
            vec4(0.4886025 * z, 1.0925484 * x * y, 0.3153916 * (2.0 * zz - xx - yy), 0.5462742 * (xx - yy)));
    }
#endif
#if MAX_DEGREE >= 3
    if (degree >= 3u) {
        float firstOrder = -0.4570458 * (4.0 * zz - xx - yy);
        sum += sumCoefficients(splat.firstTexel + 3,
            vec4(-0.5900436 * y * (3.0 * xx - yy), firstOrder * y, firstOrder * x, -0.5900436 * x * (xx - 3.0 * yy)),
            vec4(2.8906114 * x * y * z, 0.3731763 * z * (2.0 * zz - 3.0 * (xx + yy)), 1.4453057 * z * (xx - yy), 0.0));
    }
#endif
    return sum * uintBitsToFloat((splat.harmonicScaleBits + (116u << 4)) << 19) / vec3(15.0, 31.0, 15.0);
}

// Returns the sRGB-encoded colour, which may exceed 1.
vec3 computeColor(Splat splat) {
    vec3 color = (vec3((uvec3(splat.colorBits) >> uvec3(0, 10, 20)) & 1023u) - 256.0) / 255.0;
#if MAX_DEGREE >= 1
    vec3 direction = splats.perspective > 0.0 ? splat.center : vec3(0.0, 0.0, 1.0);
    color += sumHarmonics(splat, normalize(direction * splat.toView));
#endif
#ifdef LINEAR_COLORS
    if ((splat.flags & IS_LINEAR) != 0u) color = encodeSRGB(color);
#endif
    return max(color, 0.0);
}
