uniform sampler2D brdfLUT; // rg: the specular scale and bias. b: the sheen albedo

float pow5(float x) { return square(square(x)) * x; }

// Schlick's approximation (1994) of the Fresnel reflectance.
vec3 evaluateFresnel(vec3 f0, float cosine) { return mix(f0, vec3(1.0), pow5(1.0 - cosine)); }

// Returns the GGX alpha for punctual lights. The lower bound prevents a highlight from becoming smaller than a pixel.
float computePunctualAlpha(float roughness) { return max(square(roughness), 0.002); }

// The GGX distribution (Walter et al., 2007) times height-correlated Smith visibility (Heitz, 2014).
float evaluateGGX(vec3 n, vec3 v, vec3 l, float alpha) {
    float cosLight = saturate(dot(n, l)), cosView = saturate(dot(n, v)), alphaSquared = square(alpha);
    vec3 h = safeNormalize(v + l), offAxis = cross(n, h);
    // The lower bound applies only when l = -v, where the half vector is undefined.
    float distribution = alphaSquared / (PI * square(max(dot(offAxis, offAxis) + square(dot(n, h)) * alphaSquared, alphaSquared)));
    float visibilityDenominator = cosLight * sqrt(mix(square(cosView), 1.0, alphaSquared)) + cosView * sqrt(mix(square(cosLight), 1.0, alphaSquared));
    return distribution * 0.5 / max(visibilityDenominator, 1e-6);
}

vec2 computeLUTCoordinate(float cosView, float roughness) {
    return (vec2(cosView, roughness) * float(LUT_SIZE - 1) + 0.5) / float(LUT_SIZE);
}

// The directional albedo under environment lighting, with multiple scattering (Fdez-Aguera, 2019).
// scaleBias is from brdfLUT.
vec3 computeMultiscatterReflectance(vec3 f0, float weight, vec2 scaleBias) {
    vec3 singleScatter = weight * (f0 * scaleBias.x + scaleBias.y);
    vec3 averageFresnel = weight * (f0 + (1.0 - f0) / 21.0);
    return singleScatter / (1.0 - averageFresnel * (1.0 - scaleBias.x - scaleBias.y));
}

// Attenuates base by the largest component of reflectance. Per-channel attenuation would tint base with the layer's
// complementary colour.
vec3 blendSpecularLayer(vec3 base, vec3 reflection, vec3 reflectance) { return base * (1.0 - maxComponent(reflectance)) + reflection * reflectance; }
