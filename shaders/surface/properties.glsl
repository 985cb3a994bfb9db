// The base material's properties at one fragment. Each extension's file reads its own parameters.
struct Surface {
    vec3 view, geometricNormal, normal;
    float cosView;
    vec3 color, emission;
    float metallic, roughness, occlusion;
    vec3 f0;        // dielectric reflectance at normal incidence
    float specular; // the weight of the dielectric specular reflection
};

#ifdef COLORS
// sRGB colours are interpolated before they are decoded (3MF materials extension, section 1.3).
vec4 readVertexColor() {
#ifdef SRGB_COLORS
    return vec4(decodeSRGB(vColor.rgb), vColor.a);
#else
    return vColor;
#endif
}
#endif

vec4 readBaseColor() {
    vec4 color = material.baseColor;
#ifdef BASE_COLOR_MAP
    color *= BASE_COLOR_MAP;
#endif
#ifdef COLORS
    color *= readVertexColor();
#endif
    return color;
}

Surface readSurface(vec3 color) {
    Surface s;
    s.color = color;
#ifdef POSITION
    s.view = safeNormalize(camera.eye.xyz - vPosition * camera.eye.w);
#else
    s.view = vec3(0.0);
#endif
    s.normal = s.geometricNormal = computeGeometricNormal();
#ifdef NORMAL_MAP
    s.normal = applyNormalMap(s.geometricNormal, NORMAL_MAP.rgb, material.normalScale, NORMAL_UV);
#endif
    s.cosView = saturate(dot(s.normal, s.view));

    s.emission = material.emissive;
#ifdef EMISSIVE_MAP
    s.emission *= EMISSIVE_MAP.rgb;
#endif
    s.occlusion = 1.0;
#ifdef OCCLUSION_MAP
    s.occlusion += material.occlusionStrength * (OCCLUSION_MAP.r - 1.0);
#endif

    s.specular = 1.0;
#ifdef SPECULAR_GLOSSINESS
    vec4 gloss = vec4(material.specularColor, material.glossiness);
#ifdef SPECULAR_GLOSSINESS_MAP
    gloss *= SPECULAR_GLOSSINESS_MAP;
#endif
    s.f0 = gloss.rgb;
    s.metallic = 0.0;
    s.roughness = 1.0 - gloss.a;
#else
    s.f0 = vec3(material.dielectricF0);
    s.metallic = material.metallic;
    s.roughness = material.roughness;
#ifdef METALLIC_ROUGHNESS_MAP
    vec2 texel = METALLIC_ROUGHNESS_MAP.gb;
    s.roughness *= texel.x;
    s.metallic *= texel.y;
#endif
#endif

#ifdef SPECULAR
    s.f0 *= material.specularColor;
    s.specular = material.specular;
#ifdef SPECULAR_COLOR_MAP
    s.f0 *= SPECULAR_COLOR_MAP.rgb;
#endif
#ifdef SPECULAR_MAP
    s.specular *= SPECULAR_MAP.a;
#endif
    s.f0 = min(s.f0, 1.0);
#endif
    return s;
}
