// Accumulates ambient occlusion for a voxel, a floor texel or a screen pixel. Each pass samples the shadow maps of
// DIRECTION_BATCH_SIZE environment directions, and adds their visibilities to a sum. Positions are in light space,
// which has the eye as its origin and the environment's axes.
#include "include/frame.glsl"
#include "include/octahedral.glsl"

struct Direction {
    mat3x4 toAtlas; // rows of the matrix from light space to atlas coordinates and depth
    vec4 tileRect;  // the minimum and the maximum of the shadow map's texture coordinates
    vec4 direction; // w: the world size of a texel
    vec4 weight;    // rgb: radiance divided by probability density. a: 1, or 0 for an unused entry
};
layout(std140) uniform Directions { Direction directions[DIRECTION_BATCH_SIZE]; };
uniform sampler2DShadow shadowAtlas;
uniform vec4 arguments[4];

float sampleVisibility(int i, vec3 position) {
    vec3 uvz = vec4(position, 1.0) * directions[i].toAtlas;
    vec2 uv = clamp(uvz.xy, directions[i].tileRect.xy, directions[i].tileRect.zw);
    float visibility = textureLod(shadowAtlas, vec3(uv, clamp(uvz.z - 4e-5, 0.0, 1.0)), 0.0);
    return uv == uvz.xy ? visibility : 1.0;
}

#if defined(VOLUME)
// arguments[0] to [2]: rows of the matrix from voxel coordinates to light space.
// arguments[3]: the grid size in voxels (xyz), and 1 / direction count (w).
out vec4 moments;

void main() {
    float slice = floor(gl_FragCoord.y / arguments[3].y);
    vec4 voxel = vec4(gl_FragCoord.x, gl_FragCoord.y - slice * arguments[3].y, slice + 0.5, 1.0);
    vec3 position = voxel * mat3x4(arguments[0], arguments[1], arguments[2]);
    moments = vec4(0.0);
    for (int i = 0; i < DIRECTION_BATCH_SIZE; i++) {
        moments += vec4(directions[i].direction.xyz, 1.0) * (sampleVisibility(i, position) * directions[i].weight.a * arguments[3].w);
    }
}
#elif defined(FLOOR)
// arguments[0] to [2]: a corner of the floor and its two edges.
// arguments[3]: the floor's normal (xyz), and 1 / direction count (w).
in vec2 vUV;
out vec4 illuminance; // r: from the unoccluded directions. g: from all directions

void main() {
    vec3 position = arguments[0].xyz + vUV.x * arguments[1].xyz + vUV.y * arguments[2].xyz;
    illuminance = vec4(0.0);
    for (int i = 0; i < DIRECTION_BATCH_SIZE; i++) {
        float weight = computeLuminance(directions[i].weight.rgb) * saturate(dot(directions[i].direction.xyz, arguments[3].xyz)) * arguments[3].w;
        illuminance.rg += weight * vec2(sampleVisibility(i, position), 1.0);
    }
}
#else
// arguments[0]: the depth ranges over which this shadow map cascade fades in (xy) and out (zw).
// arguments[1].x: 1 / direction count.
uniform sampler2D inputTexture, secondTexture; // the G-buffer's positions and normals
// Both sums store diffuse light in rgb and specular light in alpha. The visibility is visibleLight / totalLight, which
// is exactly 1 on an unoccluded surface.
layout(location = 0) out vec4 visibleLight;
layout(location = 1) out vec4 totalLight;

void main() {
    vec4 position = texelFetch(inputTexture, ivec2(gl_FragCoord.xy), 0);
    float cascadeWeight = smoothstep(arguments[0].x, arguments[0].y, position.w) - smoothstep(arguments[0].z, arguments[0].w, position.w);
    if (cascadeWeight <= 0.0) discard;
    vec4 normals = texelFetch(secondTexture, ivec2(gl_FragCoord.xy), 0);
    vec3 normal = decodeOctahedral(normals.xy), faceNormal = decodeOctahedral(normals.zw);
    vec3 reflected = reflect(safeNormalize(position.xyz * camera.eye.w - camera.eye.xyz), normal);
    visibleLight = totalLight = vec4(0.0);
    for (int i = 0; i < DIRECTION_BATCH_SIZE; i++) {
        vec4 direction = directions[i].direction;
        // Directions below the face are excluded from both sums, so that the facets of a low-polygon mesh with smooth
        // normals are not visible.
        float cosine = saturate(dot(normal, direction.xyz)), faceWeight = saturate(8.0 * dot(faceNormal, direction.xyz) - 0.2);
        float lobe = square(square(square(saturate(dot(reflected, direction.xyz)))));
        vec4 light = vec4(directions[i].weight.rgb * cosine, computeLuminance(directions[i].weight.rgb) * lobe) * faceWeight;
        // The offset along the normal exceeds the filter's radius, so a plane cannot shadow itself at any slope.
        visibleLight += light * sampleVisibility(i, position.xyz + faceNormal * (1.5 * direction.w));
        totalLight += light;
    }
    visibleLight *= cascadeWeight * arguments[1].x;
    totalLight *= cascadeWeight * arguments[1].x;
}
#endif
