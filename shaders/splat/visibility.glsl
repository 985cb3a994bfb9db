// Splat culling and sort keys. Package splatsort does the same on the CPU.

const float CUTOFF = 3.0; // in standard deviations

// Returns the LOD threshold at the splat's position, in squared object-space units. The splat is omitted unless its
// squared LOD radius exceeds the threshold.
float getLODThreshold(Splat splat) {
    vec3 offset = splat.center - splats.lodEye;
    return (splats.lodThreshold.x * dot(offset, offset) + splats.lodThreshold.y) / (splat.instanceScale * splat.instanceScale);
}

bool intersectsFrustum(vec3 center, float radius) {
    return all(lessThanEqual(abs(center.xy), splats.frustum.xy * (center.z + radius) + splats.frustum.zw + radius));
}

float getSectionDistance(Splat splat) { return dot(splats.sectionPlane, vec4(splat.center, 1.0)); }

bool isDrawn(Splat splat) {
#ifdef LOD
    if (!(splat.lodRadius * splat.lodRadius > getLODThreshold(splat))) return false;
#endif
    float radius = CUTOFF * getMaxScale(splat);
    return (splat.flags & IS_VISIBLE) != 0u && splat.center.z >= splats.nearDepth && getSectionDistance(splat) >= -radius
        && intersectsFrustum(splat.center, radius);
}

// Returns a key that decreases as the distance from the eye increases. An orthographic view uses the depth, which may
// be negative.
uint computeSortKey(vec3 center) {
    precise float squaredDistance = center.x * center.x + center.y * center.y + center.z * center.z;
    int bits = floatBitsToInt(splats.perspective > 0.0 ? squaredDistance : center.z);
    return uint(bits) ^ (~uint(bits >> 31) >> 1);
}
