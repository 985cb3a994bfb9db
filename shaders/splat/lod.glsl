// Continuous level of detail. A splat is omitted unless its squared LOD radius (from lod.ComputeSplatRadii) exceeds a
// threshold that depends on the view. The remaining splats are enlarged to compensate for the omitted splats.

const float MIN_WEIGHT_OPACITY = 32.0 / 255.0;

struct LODCompensation {
    float gain;     // multiplies the splat's integral, to compensate for the omitted splats
    float variance; // added to spread the splat over the omitted splats' area, in squared pixels
    float fade;     // falls from 1 to 0 as the threshold approaches the squared LOD radius, which avoids popping
};

LODCompensation computeLODCompensation(Splat splat) {
#ifdef LOD
    float threshold = getLODThreshold(splat), maxScale = max(splat.scale.x, max(splat.scale.y, splat.scale.z));
    float weight = clamp(maxScale * maxScale * max(splat.opacity, MIN_WEIGHT_OPACITY) / threshold, 1e-6, 2.0);
    float fade = clamp(splat.lodRadius * splat.lodRadius / threshold - 1.0, 0.0, 1.0);
    // The probability that a splat's squared LOD radius exceeds x times the threshold is min(weight / x, 1). meanFade
    // is the integral of that probability for x from 1 to 2, which is the expected value of fade.
    float clampedWeight = max(weight, 1.0), meanFade = clampedWeight - 1.0 + weight * log(2.0 / clampedWeight);
    return LODCompensation(1.0 / meanFade, splats.lodVariance * (1.0 - meanFade), fade);
#else
    return LODCompensation(1.0, 0.0, 1.0);
#endif
}
