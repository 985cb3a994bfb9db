#define VARYING in
#include "include/frame.glsl"
#include "surface/varyings.glsl"
#include "surface/material.glsl"
#include "include/srgb.glsl"
#include "include/tonemap.glsl"
#include "surface/normals.glsl"
#include "surface/properties.glsl"
#include "surface/section.glsl"
#include "surface/peel.glsl"
#if defined(LIT)
#include "surface/lighting.glsl"
#elif defined(DEBUG_VIEW)
#include "surface/debug_view.glsl"
#endif

#if defined(MODE_GBUFFER)
layout(location = 0) out vec4 gbufferPosition; // w: linear depth
layout(location = 1) out vec4 gbufferNormals;  // the vertex normal and the face normal
#include "include/octahedral.glsl"
#elif defined(MODE_SHADED) || defined(MODE_FLAT)
#include "include/outputs.glsl"
#endif

#if defined(MODE_SHADED)
void writeFragment(vec4 base) {
#if defined(DEBUG_VIEW)
    vec3 display = shadeDebugView(readSurface(base.rgb), base.a), radiance = decodeSRGB(display);
    float coverage = 1.0;
#else
#if defined(LIT)
    vec3 radiance = shadeSurface(readSurface(base.rgb));
#elif defined(UNLIT)
    vec3 radiance = base.rgb;
#else
    vec3 radiance = base.rgb + readSurface(base.rgb).emission; // points and lines without normals
#endif
#if defined(LIT) && defined(TRANSMISSION) && defined(TRANSPARENT_BACKGROUND)
    // A specular highlight adds coverage, so it occludes the background.
    float coverage = max(1.0 - backgroundTransmittance * (1.0 - saturate(maxComponent(radiance) * frame.exposure)), 1e-3);
    radiance /= coverage;
#else
    float coverage = 1.0;
#endif
    vec3 display = toDisplayColor(radiance);
#if defined(LIT) && defined(BLOOM)
    radiance += 2.0 * emittedRadiance; // amplified so that emission equal to display white exceeds the bloom threshold
#endif
#endif
#ifdef SECTION
    display = applySectionHighlight(display);
#endif
#ifdef BLEND
    coverage *= saturate(base.a);
#endif
    writeColors(vec4(display, 1.0) * coverage, vec4(radiance, 1.0) * coverage);
}
#elif defined(MODE_FLAT)
void writeFragment(vec4 base) { writeDisplayColor(arguments[4]); }
#elif defined(MODE_GBUFFER)
void writeFragment(vec4 base) {
    gbufferPosition = vec4(vPosition, dot(arguments[4].xyz, vPosition));
    gbufferNormals = vec4(encodeOctahedral(computeGeometricNormal()), encodeOctahedral(computeFaceNormal()));
}
#elif defined(MODE_XRAY)
out vec4 layerColor;
void writeFragment(vec4 base) {
    float grazing = 1.0 - abs(dot(computeGeometricNormal(), safeNormalize(camera.eye.xyz - vPosition * camera.eye.w)));
    layerColor = arguments[4] * mix(0.1, 0.6, grazing * grazing);
}
#elif defined(MODE_OBJECT_ID)
out vec4 objectID;
void writeFragment(vec4 base) { objectID = unpackUnorm4x8(vObjectID); }
#elif defined(MODE_SHADOW) && (defined(BLEND) || defined(TRANSMISSION))
// Translucent shadow casters are dithered. arguments[4].x shifts the dither thresholds, so that the mean coverage over
// many shadow maps equals the opacity.
void writeFragment(vec4 base) {
    float opacity = 1.0;
#ifdef BLEND
    opacity *= base.a;
#endif
#ifdef TRANSMISSION
    opacity *= 1.0 - 0.8 * material.transmission * sqrt(computeLuminance(base.rgb));
#endif
    if (opacity <= (getBayerIndex(gl_FragCoord.xy) + arguments[4].x) / 4.0) discard;
}
#else
void writeFragment(vec4 base) {}
#endif

void main() {
    loadMaterial();
    vec4 base = readBaseColor();
#ifdef PEEL
    discardPeeledSamples();
#endif
#if defined(BLEND) && !defined(MODE_SHADOW)
    // The opaque and the translucent fragments of a blended surface are drawn in separate passes.
    if (base.a < arguments[5].y || base.a >= arguments[5].z) discard;
#endif
    writeFragment(base);
#ifdef MASK
    // Discard last, since derivatives are undefined after a fragment of the 2x2 pixel quad is discarded.
    if (base.a < material.alphaCutoff) discard;
#endif
}
