uniform sampler2D inputTexture; // the selection mask, in alpha
uniform vec4 arguments[2]; // 0: colour. 1: outline width as a UV offset
in vec2 vUV;
out vec4 fragColor;

float sampleMask(vec2 offset) { return textureLod(inputTexture, vUV + offset * arguments[1].xy, 0.0).a; }

void main() {
    const float DIAGONAL = 0.7071;
    float neighborCoverage = sampleMask(vec2(1, 0)) + sampleMask(vec2(-1, 0)) + sampleMask(vec2(0, 1)) + sampleMask(vec2(0, -1))
        + sampleMask(vec2(DIAGONAL, DIAGONAL)) + sampleMask(vec2(-DIAGONAL, DIAGONAL))
        + sampleMask(vec2(DIAGONAL, -DIAGONAL)) + sampleMask(vec2(-DIAGONAL, -DIAGONAL));
    fragColor = arguments[0] * min(neighborCoverage * 0.7, 1.0) * (1.0 - sampleMask(vec2(0.0)));
}
