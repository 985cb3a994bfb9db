#ifdef ANISOTROPY
struct Anisotropy {
    vec3 tangent, bitangent;
    float strength;
};

Anisotropy readAnisotropy(Surface s) {
    vec2 direction = material.anisotropyDirection;
    float strength = material.anisotropy;
#ifdef ANISOTROPY_MAP
    vec3 texel = ANISOTROPY_MAP.rgb;
    direction = mat2(direction.x, direction.y, -direction.y, direction.x) * (texel.rg * 2.0 - 1.0);
    strength *= texel.b;
#endif
    vec3 tangent = safeNormalize(computeTangentFrame(s.geometricNormal, TANGENT_UV) * vec3(direction, 0.0));
    return Anisotropy(tangent, cross(s.geometricNormal, tangent), strength);
}

// Approximates the anisotropic reflection with one lookup along a normal bent towards the view vector (McAuley, 2015).
vec3 computeBentNormal(Surface s, Anisotropy anisotropy) {
    vec3 anisotropicNormal = s.view - anisotropy.bitangent * dot(anisotropy.bitangent, s.view);
    return safeNormalize(mix(anisotropicNormal, s.normal, square(square(1.0 - anisotropy.strength * (1.0 - s.roughness)))));
}

// Anisotropic GGX (Burley, 2012) with its Smith visibility.
float evaluateAnisotropicGGX(Surface s, Anisotropy anisotropy, vec3 l) {
    float alphaB = computePunctualAlpha(s.roughness), alphaT = mix(alphaB, 1.0, square(anisotropy.strength));
    mat3 basis = mat3(anisotropy.tangent, anisotropy.bitangent, s.normal);
    vec3 alphas = vec3(alphaT, alphaB, 1.0), h = safeNormalize(s.view + l) * basis / alphas;
    float distribution = 1.0 / (PI * alphaT * alphaB * square(max(dot(h, h), 1.0)));
    float visibilityDenominator = saturate(dot(s.normal, l)) * length(s.view * basis * alphas) + s.cosView * length(l * basis * alphas);
    return distribution * 0.5 / max(visibilityDenominator, 0.5);
}
#endif
