// Debug views that show one surface attribute. Colours are sRGB-encoded; other attributes are output without a transfer
// function.

// Returns the brightness from a light at the eye. Views that replace the material colour multiply by it, so that the
// shape remains visible.
float computeHeadlight(Surface s) { return s.geometricNormal == vec3(0.0) ? 1.0 : 0.55 + 0.45 * abs(dot(s.geometricNormal, s.view)); }

vec3 encodeDirection(vec3 direction) { return direction * mat3(frame.worldToLight) * 0.5 + 0.5; }

#if defined(VIEW_UV_CHECKER)
#include "surface/uv_checker.glsl"
#elif defined(SCALAR_VIEW)
#include "surface/scalar_view.glsl"
#endif

// Returns a procedural matcap (material capture) colour, which depends only on the normal in view space. It imitates
// red wax under a key light, a fill light and a rim light.
vec3 evaluateMatcap(Surface s) {
    vec3 right = safeNormalize(cross(frame.clipToDirection[1].xyz, s.view));
    vec3 n = s.normal * mat3(right, cross(s.view, right), s.view), key = normalize(vec3(-0.45, 0.65, 0.6));
    float wrappedKey = square(saturate(0.65 * dot(n, key) + 0.35)), fill = saturate(dot(n, vec3(0.8, -0.35, 0.45)));
    float highlight = pow(saturate(dot(n, normalize(key + vec3(0.0, 0.0, 1.0)))), 48.0), rim = pow(1.0 - saturate(n.z), 3.0);
    return vec3(0.56, 0.27, 0.18) * (0.07 + wrappedKey) + vec3(0.035, 0.04, 0.06) * fill + 0.22 * highlight + vec3(0.16, 0.17, 0.2) * rim;
}

vec3 shadeDebugView(Surface s, float alpha) {
#if defined(VIEW_UNLIT) || defined(VIEW_BASE_COLOR)
    return encodeSRGB(s.color);
#elif defined(VIEW_MATCAP)
    return encodeSRGB(evaluateMatcap(s));
#elif defined(VIEW_NORMALS)
    return encodeDirection(s.normal);
#elif defined(VIEW_TANGENTS)
    return encodeDirection(computeTangentFrame(s.geometricNormal, TANGENT_UV)[0]);
#elif defined(VIEW_METALLIC)
    return vec3(s.metallic);
#elif defined(VIEW_ROUGHNESS)
    return vec3(s.roughness);
#elif defined(VIEW_OCCLUSION)
    return vec3(s.occlusion);
#elif defined(VIEW_EMISSION)
    return encodeSRGB(min(s.emission, 1.0));
#elif defined(VIEW_ALPHA)
    return vec3(alpha);
#elif defined(VIEW_VERTEX_COLOR) && defined(COLORS)
    return encodeSRGB(readVertexColor().rgb);
#elif defined(VIEW_UV_CHECKER) && UV_SET_COUNT > 0
    return evaluateChecker(vUV[0]) * computeHeadlight(s);
#elif defined(SCALAR_VIEW)
    return shadeScalarView(s);
#elif defined(VIEW_FACE_ORIENTATION)
    return (gl_FrontFacing ? vec3(0.3, 0.45, 0.95) : vec3(0.95, 0.25, 0.2)) * computeHeadlight(s);
#else
    return vec3(0.6 * computeHeadlight(s)); // the mesh lacks the view's attribute
#endif
}
