#ifdef SECTION
// Draws a line where the section plane intersects the surface. Back faces that the section exposes are hatched, using
// the base colour of their material.
vec3 applySectionHighlight(vec3 color) {
    const vec3 SECTION_COLOR = vec3(0.98, 0.55, 0.2);
    float planeDistance = dot(camera.sectionPlane, vec4(vPosition, 1.0));
    float edge = saturate(2.0 * frame.pixelRatio - planeDistance / max(length(vec2(dFdx(planeDistance), dFdy(planeDistance))), 1e-30));
#ifdef SECTION_CAP
    if (!gl_FrontFacing && dot(camera.sectionPlane, camera.eye) < 0.0) {
        float stripe = abs(fract((gl_FragCoord.x + gl_FragCoord.y) / (12.0 * frame.pixelRatio)) - 0.5);
        color = encodeSRGB(material.baseColor.rgb * 0.9 + 0.03) * mix(0.6, 0.85, smoothstep(0.05, 0.15, stripe));
    }
#endif
    return mix(color, SECTION_COLOR, edge);
}
#endif
