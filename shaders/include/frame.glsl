#include "include/math.glsl"

// Shading is done in light space: the origin is the eye, and the axes are the environment's.

// The view being rendered: the main camera or a shadow map.
layout(std140) uniform Camera {
    mat4 viewProjection;
    vec4 eye;          // homogeneous: (0, 0, 0, 1) in perspective, the direction to the eye if orthographic
    vec4 sectionPlane; // positive on the retained side
    vec4 anchor;       // xyz: the light-space origin that the instance and joint matrices are relative to
} camera;

// Positions in this block are relative to the main camera's eye, even while a shadow map is rendered.
layout(std140) uniform Frame {
    mat4 clipToDirection;
    mat4 worldToLight; // rotation only
    vec4 irradiance[9];
    vec4 backgroundRadiance; // the radiance of the pixels that no surface covers
    float exposure;
    float lightIntensity;
    float pixelRatio;
    float transmissionLodBias; // makes the transmission blur independent of the resolution
    vec4 sampleOffsets[2];     // offsets of the four MSAA samples from the pixel centre: x, then y

    // The light grid divides the view frustum into cells, each with a list of the punctual lights that affect it.
    vec4 lightDepthPlane; // evaluates to 0 at the near plane and 1 at the far plane
    vec4 lightGridSize;   // cells on each axis
    vec4 lightGridScale;  // xy: cells per pixel

    // Ambient occlusion is stored in a voxel volume and in a screen-space cache.
    mat4 toVolumeVoxel;
    vec4 volumeSize;      // xyz: voxel count on each axis. w: the edge length of a voxel
    vec4 volumeDirection; // xyz: the mean of the sampled environment directions. w: the strength of the volume's occlusion
    mat4 toCachePixel;    // homogeneous pixel coordinates in xyw, and linear depth in z
    vec4 cacheParams;     // x: the cache's blend weight. y: the world size of a pixel at clip w = 1. z: rendered pixels per cached pixel
} frame;
