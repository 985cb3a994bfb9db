// Copies the radiance behind the next depth-peeled layer to the transmission buffer, the texture that transmissive
// surfaces sample. A pixel is skipped if the next layer does not cover it, or if that layer and the previous layer
// belong to the same object.
#ifdef MULTISAMPLE
uniform sampler2DMS inputTexture, secondTexture;
#else
uniform sampler2D inputTexture, secondTexture; // the object IDs of the next layer and of the previous layer
#endif
uniform sampler2D thirdTexture; // radiance
uniform vec4 arguments[1];      // xy: the size of the ID textures
in vec2 vUV;
out vec4 radiance;

void main() {
    ivec2 pixel = ivec2(vUV * arguments[0].xy);
    vec4 nextObject = texelFetch(inputTexture, pixel, 0);
    if (nextObject == vec4(0.0) || nextObject == texelFetch(secondTexture, pixel, 0)) discard;
    radiance = textureLod(thirdTexture, vUV, 0.0);
}
