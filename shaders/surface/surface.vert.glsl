#define VARYING out
#include "include/frame.glsl"
#include "surface/varyings.glsl"
#include "surface/deform.glsl"
#include "include/srgb.glsl"

layout(location = POSITION_LOCATION) in vec3 aPosition;
#ifdef NORMALS
layout(location = NORMAL_LOCATION) in vec3 aNormal;
#endif
#ifdef TANGENTS
layout(location = TANGENT_LOCATION) in vec4 aTangent;
#endif
#ifdef COLORS
layout(location = COLOR_LOCATION) in vec4 aColor;
#endif
#ifdef SCALARS
layout(location = COLOR_LOCATION) in float aScalar;
#endif
#if UV_SET_COUNT > 0
layout(location = UV_LOCATION) in vec2 aUV[UV_SET_COUNT];
#endif
#ifdef INSTANCED
layout(location = OBJECT_LOCATION) in float aObjectTexel;
#endif
#ifdef PARTS
layout(location = OBJECT_LOCATION) in float aPart;
uniform samplerBuffer partTable; // one texel per part (source mesh) of a merged mesh. xyz: its translation. w: its offset in materialTable
#endif

// The wireframe pass draws the same triangles with another variant of this shader, and must produce identical depth.
invariant gl_Position;

void main() {
#if defined(INSTANCED) && (defined(JOINT_SET_COUNT) || defined(MORPH_STREAM_COUNT))
    deformation = ivec3(texelFetch(objectTable, int(aObjectTexel) + 3));
#else
    deformation = ivec3(arguments[3]);
#endif
#if defined(JOINT_SET_COUNT)
    mat3x4 rows = computeSkinMatrix();
#elif defined(INSTANCED)
    mat3x4 rows = fetchMatrixRows(int(aObjectTexel));
#else
    mat3x4 rows = mat3x4(arguments[0], arguments[1], arguments[2]);
#endif
    vec3 position = aPosition;
#ifdef MORPH_POSITION
    position += computeMorphDisplacement(MORPH_POSITION).xyz;
#endif
#ifdef PARTS
    vec4 part = texelFetch(partTable, deformation.x + int(aPart));
    position += part.xyz;
#endif
#ifdef MATERIAL_TABLE
    vMaterialTexel = int(part.w);
#endif
#if defined(JOINT_SET_COUNT) || defined(INSTANCED)
    for (int i = 0; i < 3; i++) rows[i].w += camera.anchor[i];
#endif
    position = vec4(position, 1.0) * rows;
    gl_Position = camera.viewProjection * vec4(position, 1.0);
#ifdef PEEL
    gl_Position.z += 2.0 * arguments[5].w * gl_Position.w;
#endif
#ifdef SECTION_CAP
    gl_Position.z += arguments[6].w;
#endif
#ifdef POSITION
    vPosition = position;
#endif
#ifdef MODE_OBJECT_ID
#ifdef INSTANCED
    float object = aObjectTexel;
#else
    float object = arguments[6].z + 1.0;
#endif
    vObjectID = (uint(arguments[6].y) * 2654435761u + uint(object)) << 1 | 1u; // Knuth's multiplicative hash, made nonzero
#endif
#ifdef POINTS
    gl_PointSize = arguments[5].x;
#endif
#ifdef SECTION
    gl_ClipDistance[0] = dot(camera.sectionPlane, vec4(position, 1.0));
#endif

#ifdef NORMALS
    vec3 normal = aNormal;
#ifdef MORPH_NORMAL
    normal += computeMorphDisplacement(MORPH_NORMAL).xyz;
#endif
    // The cofactor matrix is the inverse transpose times the determinant, so it is finite for a singular matrix.
    mat3 cofactors = mat3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    float handedness = dot(rows[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vNormal = safeNormalize(normal * cofactors) * handedness;
#endif
#ifdef TANGENTS
    vec3 tangent = aTangent.xyz;
#ifdef MORPH_TANGENT
    tangent += computeMorphDisplacement(MORPH_TANGENT).xyz;
#endif
    vTangent = vec4(safeNormalize(vec4(tangent, 0.0) * rows), aTangent.w * handedness);
#endif
#ifdef COLORS
    vColor = aColor;
#ifdef MORPH_COLOR
    vColor = clamp(vColor + computeMorphDisplacement(MORPH_COLOR), 0.0, 1.0);
#endif
#endif
#ifdef SCALARS
    vScalar = aScalar;
#endif
#if UV_SET_COUNT > 0
    for (int set = 0; set < UV_SET_COUNT; set++) {
        vUV[set] = aUV[set];
#ifdef MORPH_UV
        vUV[set] += computeMorphDisplacement(MORPH_UV + set).xy;
#endif
    }
#endif
#ifdef VOLUME
    mat4x3 columns = transpose(rows);
    vScale = vec3(length(columns[0]), length(columns[1]), length(columns[2]));
#endif
}
