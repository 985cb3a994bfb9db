#include "include/color_map.glsl"

// arguments[4]: x and y are the values at colour map positions 0 and 1, and z is the threshold. In the overhang view, w
// is the height of the build plate. In the other views, w is 1 for a logarithmic scale.

// Returns the scalar value at the fragment, or a negative number if there is none.
float readScalar() {
#if defined(VIEW_OVERHANG) && defined(TRIANGLES)
    // Normals are in the environment's axes, where +Y is up. The tolerance of 0.25 degrees excludes a face at exactly
    // the threshold, such as a 45 degree chamfer.
    float angle = degrees(asin(saturate(-computeFaceNormal().y)));
    return angle > arguments[4].z + 0.25 ? angle : 0.0;
#elif defined(SCALARS)
    return vScalar;
#else
    return -1.0;
#endif
}

vec3 shadeScalarView(Surface s) {
    float value = readScalar();
    vec3 scale = vec3(arguments[4].xy, value);
#ifndef VIEW_OVERHANG
    if (arguments[4].w > 0.0) scale = log(max(scale, 1e-30));
#endif
    vec3 color = sampleColorMap((scale.z - scale.x) / (scale.y - scale.x));
    color = value < 0.0 ? vec3(NO_VALUE_GRAY / 255.0) : value < arguments[4].z ? vec3(BELOW_THRESHOLD_GRAY / 255.0) : color;
#if defined(VIEW_OVERHANG) && defined(TRIANGLES)
    if (computeFaceNormal().y < -0.999 && vPosition.y < arguments[4].w) color = sampleColorMap(0.0);
#endif
    // A face whose normal points at the eye has exactly the legend's colour. The tilt vector offsets the light
    // direction, so that faces at equal angles to the eye differ in brightness.
    vec3 up = safeNormalize(frame.clipToDirection[1].xyz), tilt = 0.14 * up - 0.08 * cross(up, s.view);
    return color * min(computeHeadlight(s) + dot(s.geometricNormal, tilt - s.view * dot(tilt, s.view)) + 0.1 * (1.0 - s.cosView), 1.0);
}
