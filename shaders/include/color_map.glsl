// Returns the sRGB colour at a position from 0 (blue) to 1 (red). COLOR_MAP_STOPS is generated from
// settings.ListColorMap.
vec3 sampleColorMap(float position) {
    const vec3 stops[] = COLOR_MAP_STOPS;
    vec3 color = stops[0];
    for (int i = 1; i < stops.length(); i++) color = mix(color, stops[i], clamp(position * float(stops.length() - 1) - float(i - 1), 0.0, 1.0));
    return color;
}
