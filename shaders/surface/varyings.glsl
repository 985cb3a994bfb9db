// A variant declares only the varyings that it reads, since each has a per-triangle cost on a software rasteriser.
#ifdef POSITION
VARYING vec3 vPosition;
#endif
#ifdef NORMALS
centroid VARYING vec3 vNormal; // extrapolation outside a thin triangle causes specular aliasing
#endif
#ifdef TANGENTS
VARYING vec4 vTangent;
#endif
#ifdef COLORS
centroid VARYING vec4 vColor;
#endif
#ifdef SCALARS
centroid VARYING float vScalar;
#endif
#if UV_SET_COUNT > 0
VARYING vec2 vUV[UV_SET_COUNT];
#endif
#ifdef MATERIAL_TABLE
flat VARYING int vMaterialTexel;
#endif
#ifdef MODE_OBJECT_ID
flat VARYING uint vObjectID;
#endif
#ifdef VOLUME
flat VARYING vec3 vScale;
#endif

// Per-draw uniforms, by index:
// 0 to 2: rows of the matrix from object space to light space, which has the eye as its origin and the environment's
// axes.
// 3: the offsets of the joints (x) and morph weights (y) in objectTable, the morph weight count (z) and the vertex
// count (w). For a merged mesh, x is the offset in partTable instead.
// 4: the colour (MODE_FLAT, MODE_XRAY), the view direction (MODE_GBUFFER), the dither offset (MODE_SHADOW) or the
// colour scale (SCALAR_VIEW).
// 5: the point size (x), the minimum (y) and maximum (z) alpha that is drawn, and the depth bias (w).
// 6: the depth offset of the peeling test (x), the batch ID (y), the node index (z) and the clip-space z offset
// of section caps (w).
uniform vec4 arguments[7];
