// Depth peeling, back to front: only the samples nearer than the previous layer are covered.
#if defined(PEEL_MULTISAMPLE)
uniform sampler2DMS previousLayerDepth;
#elif defined(PEEL)
uniform sampler2D previousLayerDepth;
#endif

#ifdef PEEL
void discardPeeledSamples() {
    vec2 slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    float depth = gl_FragCoord.z + arguments[6].x;
#ifdef PEEL_MULTISAMPLE
    // The margin of 1/64 pixel covers the difference between these extrapolated sample depths and the rasteriser's
    // depths.
    vec4 depths = depth + sign(arguments[6].x) * (abs(slope.x) + abs(slope.y)) / 64.0 + slope.x * frame.sampleOffsets[0] + slope.y * frame.sampleOffsets[1];
    int mask = 0;
    for (int i = 0; i < 4; i++) {
        mask |= depths[i] < texelFetch(previousLayerDepth, ivec2(gl_FragCoord.xy), i).r ? 1 << i : 0;
    }
    gl_SampleMask[0] = mask;
    // Discard only if the neighbours in the 2x2 pixel quad are uncovered too, since their derivatives need this fragment.
    if (float(mask) + fwidth(float(mask)) == 0.0) discard;
#else
    if (depth >= texelFetch(previousLayerDepth, ivec2(gl_FragCoord.xy), 0).r) discard;
#endif
}
#endif
