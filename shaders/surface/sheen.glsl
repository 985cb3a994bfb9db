#ifdef SHEEN

struct Sheen {
    vec3 color;
    float roughness;
};

Sheen readSheen() {
    Sheen sheen = Sheen(material.sheenColor, material.sheenRoughness);
#ifdef SHEEN_COLOR_MAP
    sheen.color *= SHEEN_COLOR_MAP.rgb;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    sheen.roughness *= SHEEN_ROUGHNESS_MAP.a;
#endif
    return sheen;
}

float sampleSheenAlbedo(Sheen sheen, float cosine) { return textureLod(brdfLUT, computeLUTCoordinate(cosine, sheen.roughness), 0.0).b; }

float evaluateSheenFit(float x, float alpha) {
    float t = square(1.0 - alpha);
    vec4 fit = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), t);
    return fit.x / (1.0 + fit.y * pow(max(x, 1e-6), fit.z)) + fit.w * x + mix(-4.32054, -4.85967, t);
}

float computeSheenLambda(float cosine, float alpha) {
    float fit = evaluateSheenFit(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? fit : 2.0 * evaluateSheenFit(0.5, alpha) - fit);
}

// The "Charlie" distribution and its visibility (Estevez and Kulla, 2017).
float evaluateSheenBRDF(Sheen sheen, float cosView, float cosLight, float cosHalf) {
    float alpha = max(square(sheen.roughness), 0.005);
    float distribution = (2.0 + 1.0 / alpha) * pow(max(1.0 - square(cosHalf), 1e-6), 0.5 / alpha) / (2.0 * PI);
    return distribution / max((1.0 + computeSheenLambda(cosView, alpha) + computeSheenLambda(cosLight, alpha)) * 4.0 * cosView * cosLight, 1.0);
}
#endif
