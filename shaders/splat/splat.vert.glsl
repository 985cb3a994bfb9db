// Emits one triangle per splat. The triangle encloses the splat's visible ellipse. A quad would need twice as many
// primitives.
#include "include/srgb.glsl"
#include "splat/records.glsl"
#include "splat/visibility.glsl"
#include "splat/lod.glsl"
#include "splat/color.glsl"

uniform usamplerBuffer splatOrder;

flat out vec4 vColor; // alpha is the opacity at the centre
// The offset from the centre, in standard deviations. gl_Position.w is 1, so interpolation is linear without the
// noperspective qualifier, whose outputs llvmpipe clips incorrectly.
out vec2 vOffset;

// gradient is the view-space gradient of a linear function f. Returns the change of f per standard deviation along each
// of the splat's three axes. For two functions, the dot product of the results is their covariance under the splat's
// Gaussian.
vec3 toSplatGradient(Splat splat, vec3 gradient) {
    float factor = 2.0 / (1.0 + dot(splat.rotation, splat.rotation));
    vec3 axis = factor * splat.rotation, v = gradient * splat.toView;
    return splat.scale * (v + 2.0 * cross(axis, cross(axis, v) - (factor - 1.0) * v));
}

// Returns toSplatGradient for the pixel coordinates x and y, in the affine approximation of Zwicker et al. (2002).
mat2x3 projectSplat(Splat splat) {
    // Outside the frustum the Jacobian is clamped to its value near the edge, since it would otherwise stretch splats
    // without bound.
    vec2 maxSlope = 1.3 * splats.frustum.xy, slope = vec2(0.0), pixelsPerUnit = splats.viewport.zw;
    if (splats.perspective > 0.0) {
        slope = clamp(splat.center.xy / splat.center.z, -maxSlope, maxSlope);
        pixelsPerUnit /= splat.center.z;
    }
    return mat2x3(toSplatGradient(splat, pixelsPerUnit.x * vec3(1.0, 0.0, -slope.x)), toSplatGradient(splat, pixelsPerUnit.y * vec3(0.0, 1.0, -slope.y)));
}

// Returns the covariance in squared pixels as xx, xy and yy, and its determinant.
vec4 computeCovariance(vec3 u, vec3 v) {
    vec3 normal = cross(u, v); // its squared length is the determinant; this form avoids catastrophic cancellation for a thin ellipse
    return vec4(dot(u, u), dot(u, v), dot(v, v), dot(normal, normal));
}

vec4 addVariance(vec4 covariance, float variance) {
    return covariance + variance * vec4(1.0, 0.0, 1.0, covariance.x + covariance.z + variance);
}

void main() {
    const float MAX_OPACITY = 2.0; // above 1, since at a coarse LOD one splat replaces several opaque splats
    const float X_RAY_OPACITY = 0.03;
    int slot = gl_VertexID / 3, corner = gl_VertexID - 3 * slot;
    Splat splat = fetchSplat(texelFetch(splatOrder, slot).x);

    // The opacity is scaled by sqrt(trainedDeterminant / covariance.w), so that the added variance does not change the
    // splat's integral.
    LODCompensation lod = computeLODCompensation(splat);
    mat2x3 gradients = projectSplat(splat);
    vec4 projected = computeCovariance(gradients[0], gradients[1]), covariance = addVariance(projected, splats.filterVariance + lod.variance);
    float trainedDeterminant = addVariance(projected, (splat.flags & IS_ANTIALIASED) != 0u ? 0.0 : splats.trainedFilterVariance).w;
    float opacity = lod.fade * min(splat.opacity * lod.gain * sqrt(trainedDeterminant / covariance.w), MAX_OPACITY);

    if ((splat.flags & IS_X_RAYED) != 0u) opacity *= X_RAY_OPACITY;

    bool isVisible = isDrawn(splat) && opacity > MIN_OPACITY && covariance.w < 1e30;
#ifdef SELECTION_MASK
    isVisible = isVisible && (splat.flags & IS_SELECTED) != 0u;
#endif
    float radius = min(sqrt(2.0 * log(max(opacity / MIN_OPACITY, 1.0))), CUTOFF);
    vOffset = radius * (corner == 2 ? vec2(0.0, 2.0) : vec2(corner == 0 ? -1.7320508 : 1.7320508, -1.0));
    vColor = vec4(computeColor(splat), opacity);

    // The Cholesky factor of the covariance maps the circle to the ellipse.
    vec2 pixelOffset = vec2(covariance.x * vOffset.x, covariance.y * vOffset.x + sqrt(covariance.w) * vOffset.y) * inversesqrt(covariance.x);
#ifdef SECTION
    // The section plane clips a pixel of the splat if the point of maximum density on that pixel's ray is on the
    // removed side.
    vec2 solved = mat2(covariance.z, -covariance.y, -covariance.y, covariance.x) * pixelOffset / covariance.w;
    gl_ClipDistance[0] = getSectionDistance(splat) + dot(toSplatGradient(splat, splats.sectionPlane.xyz), gradients * solved);
#endif
    vec4 clip = splats.viewToClip * vec4(splat.center, 1.0);
    vec3 center = clip.xyz / clip.w;
    gl_Position = isVisible ? vec4(center.xy + pixelOffset * splats.viewport.xy, clamp(center.z, -1.0, 1.0), 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
