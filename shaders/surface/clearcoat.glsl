#ifdef CLEARCOAT
struct Clearcoat {
    vec3 normal;
    float roughness;
    float reflectance; // the clearcoat factor times Fresnel; also attenuates the base layer
};

Clearcoat readClearcoat(Surface s) {
    Clearcoat clearcoat = Clearcoat(s.geometricNormal, material.clearcoatRoughness, material.clearcoat);
#ifdef CLEARCOAT_MAP
    clearcoat.reflectance *= CLEARCOAT_MAP.r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    clearcoat.roughness *= CLEARCOAT_ROUGHNESS_MAP.g;
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    clearcoat.normal = applyNormalMap(s.geometricNormal, CLEARCOAT_NORMAL_MAP.rgb, material.clearcoatNormalScale, CLEARCOAT_NORMAL_UV);
#endif
    clearcoat.reflectance *= evaluateFresnel(vec3(0.04), saturate(dot(clearcoat.normal, s.view))).r;
    return clearcoat;
}
#endif
