// The scene's colour attachments, both premultiplied. The second exists only for transmission and bloom.
layout(location = 0) out vec4 displayColor; // tone-mapped and sRGB-encoded
#ifdef RADIANCE_OUTPUT
layout(location = 1) out vec4 radianceColor; // linear
#endif

void writeColors(vec4 display, vec4 radiance) {
    displayColor = display;
#ifdef RADIANCE_OUTPUT
    radianceColor = min(radiance, 6e4); // within the range of float16
#endif
}

// Writes a colour that is specified in display space, such as a grid line.
void writeDisplayColor(vec4 color) {
    writeColors(color, vec4(decodeSRGB(color.rgb / max(color.a, 1e-6)) / max(frame.exposure, 1e-6), 1.0) * color.a);
}
