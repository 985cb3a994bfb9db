// Draws one sprite or one leader line. The viewport must be the bounding box of the sprite or line.
uniform sampler2D inputTexture; // premultiplied, with its top row first
uniform vec4 arguments[3]; // 0: the leader line's end points in pixels. 1: its colour. 2: half its width in pixels (x)
in vec2 vUV;
out vec4 fragColor;

void main() {
#ifdef LEADER
    vec2 offset = gl_FragCoord.xy - arguments[0].xy, direction = arguments[0].zw - arguments[0].xy;
    float lineDistance = length(offset - direction * clamp(dot(offset, direction) / max(dot(direction, direction), 1.0), 0.0, 1.0));
    fragColor = arguments[1] * clamp(arguments[2].x + 0.5 - lineDistance, 0.0, 1.0);
#else
    fragColor = textureLod(inputTexture, vec2(vUV.x, 1.0 - vUV.y), 0.0);
#endif
}
