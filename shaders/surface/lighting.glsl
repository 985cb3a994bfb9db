// Combines the material layers, as specified by glTF and its extensions.
#include "surface/brdf.glsl"
#include "include/environment.glsl"
#include "include/punctual.glsl"
#include "surface/occlusion.glsl"
#include "surface/anisotropy.glsl"
#include "surface/clearcoat.glsl"
#include "surface/iridescence.glsl"
#include "surface/sheen.glsl"
#include "surface/transmission.glsl"

// Layer parameters are read once per fragment and shared by all lights.
#ifdef ANISOTROPY
Anisotropy anisotropy;
#endif
#ifdef CLEARCOAT
Clearcoat clearcoat;
#endif
#ifdef IRIDESCENCE
ThinFilm thinFilm;
#endif
#ifdef SHEEN
Sheen sheen;
#endif
#ifdef TRANSMISSION
float transmission;
float backgroundTransmittance; // 1 - alpha, for a transparent background
#endif
#ifdef DIFFUSE_TRANSMISSION
vec4 diffuseTransmission;
#endif

vec3 emittedRadiance;

// Combines the diffuse or transmitted radiance with the specular radiance, given the dielectric and metal reflectances.
vec3 combineBaseLayer(Surface s, vec3 diffuse, vec3 specular, vec3 dielectric, vec3 metal) {
#ifdef IRIDESCENCE
    dielectric = mix(dielectric, thinFilm.dielectric, thinFilm.strength);
    metal = mix(metal, thinFilm.metal, thinFilm.strength);
#endif
#if defined(METAL)
    return specular * metal;
#elif defined(DIELECTRIC)
    return blendSpecularLayer(diffuse, specular, dielectric);
#else
    return mix(blendSpecularLayer(diffuse, specular, dielectric), specular * metal, s.metallic);
#endif
}

vec3 shadeEnvironment(Surface s) {
    // A baked occlusion map includes the same occluders as the computed visibility, so their minimum is used instead of
    // their product.
    vec3 diffuseVisibility = vec3(s.occlusion), specularVisibility = diffuseVisibility;
#ifdef OCCLUSION
    vec4 visibility = sampleOcclusion(s.geometricNormal);
    diffuseVisibility = min(diffuseVisibility, addInterreflection(visibility.rgb, s.color));
    // An occluded reflection shows the occluder, which is assumed to be grey and lit like this surface.
    specularVisibility = min(specularVisibility, mix(mix(0.3 * diffuseVisibility, vec3(1.0), visibility.a), diffuseVisibility, s.roughness));
#endif
    vec3 irradiance = evaluateIrradiance(s.normal) * diffuseVisibility, diffuse = irradiance * s.color;
#ifdef DIFFUSE_TRANSMISSION
    diffuse = mix(diffuse, evaluateIrradiance(-s.normal) * diffuseTransmission.rgb * s.occlusion, diffuseTransmission.a);
#endif
#ifdef TRANSMISSION
    diffuse = mix(diffuse, computeTransmittedRadiance(s) * s.color * s.occlusion, transmission);
#endif
#ifdef ANISOTROPY
    vec3 reflectedDirection = reflect(-s.view, computeBentNormal(s, anisotropy));
#else
    vec3 reflectedDirection = reflect(-s.view, s.normal);
#endif
    vec2 scaleBias = textureLod(brdfLUT, computeLUTCoordinate(s.cosView, s.roughness), 0.0).rg;
    vec3 dielectric = computeMultiscatterReflectance(s.f0, s.specular, scaleBias);
#if defined(TRANSMISSION) && defined(TRANSPARENT_BACKGROUND)
    // The image is later composited over an unknown background, and a single alpha value cannot tint that background.
    // The tint is therefore added to the colour of the transmissive surface.
    vec3 tint = uncoveredTransmittance * s.color * (transmission * s.occlusion);
    backgroundTransmittance = (minComponent(tint) + dot(tint, vec3(1.0 / 3.0))) / 2.0;
    diffuse += 0.6 * max(tint - backgroundTransmittance, 0.0) / max(frame.exposure, 1e-6);
    backgroundTransmittance *= (1.0 - maxComponent(dielectric)) * (1.0 - s.metallic);
#endif
    vec3 specular = sampleSpecular(computeDominantDirection(reflectedDirection, s.normal, s.roughness), s.roughness) * specularVisibility;
    vec3 radiance = combineBaseLayer(s, diffuse, specular, dielectric, computeMultiscatterReflectance(s.color, 1.0, scaleBias));
#ifdef SHEEN
    // The sheen lobe is wide enough to be approximated by the diffuse irradiance.
    radiance = blendSpecularLayer(radiance, irradiance, sheen.color * sampleSheenAlbedo(sheen, s.cosView));
#endif
#ifdef CLEARCOAT
    vec3 clearcoatDirection = computeDominantDirection(reflect(-s.view, clearcoat.normal), clearcoat.normal, clearcoat.roughness);
    radiance = mix(radiance, sampleSpecular(clearcoatDirection, clearcoat.roughness) * specularVisibility, clearcoat.reflectance);
#endif
    return radiance;
}

#ifdef LIGHTS
// The outgoing radiance per unit of illuminance from direction l.
vec3 shadePunctualLight(Surface s, vec3 l) {
    float cosine = dot(s.normal, l), cosLight = saturate(cosine), cosBackLight = saturate(-cosine);
    vec3 diffuse = s.color * (cosLight / PI);
#ifdef DIFFUSE_TRANSMISSION
    diffuse = mix(diffuse, diffuseTransmission.rgb * (cosBackLight / PI), diffuseTransmission.a);
#endif
#ifdef TRANSMISSION
    diffuse = mix(diffuse, s.color * evaluateBTDF(s, l) * cosBackLight, transmission);
#endif
#ifdef ANISOTROPY
    float lobe = evaluateAnisotropicGGX(s, anisotropy, l);
#else
    float lobe = evaluateGGX(s.normal, s.view, l, computePunctualAlpha(s.roughness));
#endif
    // For a light behind the surface, compute the half vector from l reflected across the tangent plane.
    vec3 h = safeNormalize(s.view + l + 2.0 * cosBackLight * s.normal);
    float cosHalf = abs(dot(s.view, h));
    vec3 radiance = combineBaseLayer(s, diffuse, vec3(lobe * cosLight), s.specular * evaluateFresnel(s.f0, cosHalf), evaluateFresnel(s.color, cosHalf));
#ifdef SHEEN
    radiance *= 1.0 - maxComponent(sheen.color) * max(sampleSheenAlbedo(sheen, s.cosView), sampleSheenAlbedo(sheen, cosLight));
    radiance += sheen.color * evaluateSheenBRDF(sheen, s.cosView, cosLight, saturate(dot(s.normal, h))) * cosLight;
#endif
#ifdef CLEARCOAT
    float clearcoatLobe = evaluateGGX(clearcoat.normal, s.view, l, computePunctualAlpha(clearcoat.roughness));
    radiance = mix(radiance, vec3(clearcoatLobe * saturate(dot(clearcoat.normal, l))), clearcoat.reflectance);
#endif
    return radiance;
}
#endif

vec3 shadeSurface(Surface s) {
    vec3 radiance = s.emission;
#ifdef ANISOTROPY
    anisotropy = readAnisotropy(s);
#endif
#ifdef CLEARCOAT
    clearcoat = readClearcoat(s);
    radiance *= 1.0 - clearcoat.reflectance;
#endif
#ifdef IRIDESCENCE
    thinFilm = readThinFilm(s);
#endif
#ifdef SHEEN
    sheen = readSheen();
#endif
#ifdef TRANSMISSION
    transmission = readTransmission();
#endif
#ifdef DIFFUSE_TRANSMISSION
    diffuseTransmission = readDiffuseTransmission();
#endif
    emittedRadiance = radiance;
    radiance += shadeEnvironment(s);
#ifdef LIGHTS
    ivec2 entries = findLightEntries(vPosition);
    vec3 faceNormal = computeFaceNormal();
    for (int i = 0; i < entries.y; i++) {
        LightSample light = sampleLight(entries.x + i, vPosition, faceNormal);
        radiance += light.illuminance * light.visibility * shadePunctualLight(s, light.direction);
    }
#endif
    return radiance;
}
