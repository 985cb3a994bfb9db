#if defined(INSTANCED) || defined(JOINT_SET_COUNT) || defined(MORPH_STREAM_COUNT)
// Contains the pose, in entries of three kinds:
// - An instance: three matrix rows, then one texel with the instance's value of the ivec3 declared below.
// - A joint: three matrix rows.
// - A morph target with a nonzero weight: one texel of (target index, weight).
uniform samplerBuffer objectTable;

mat3x4 fetchMatrixRows(int texel) { return mat3x4(texelFetch(objectTable, texel), texelFetch(objectTable, texel + 1), texelFetch(objectTable, texel + 2)); }
#endif

ivec3 deformation; // the offsets of the joints and morph weights in objectTable, and the number of nonzero morph weights

#ifdef JOINT_SET_COUNT
layout(location = JOINTS_LOCATION) in vec4 aJoints[JOINT_SET_COUNT];
layout(location = WEIGHTS_LOCATION) in vec4 aWeights[JOINT_SET_COUNT];

mat3x4 computeSkinMatrix() {
    mat3x4 rows = mat3x4(0.0);
    for (int set = 0; set < JOINT_SET_COUNT; set++) {
        for (int i = 0; i < 4; i++) {
            rows += aWeights[set][i] * fetchMatrixRows(deformation.x + 3 * int(aJoints[set][i]));
        }
    }
    return rows;
}
#endif

#ifdef MORPH_STREAM_COUNT
// Displacements, indexed by target, then attribute stream, then vertex.
uniform samplerBuffer morphTargets;

vec4 computeMorphDisplacement(int stream) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < deformation.z; i++) {
        vec2 target = texelFetch(objectTable, deformation.y + i).xy;
        sum += target.y * texelFetch(morphTargets, (int(target.x) * MORPH_STREAM_COUNT + stream) * int(arguments[3].w) + gl_VertexID);
    }
    return sum;
}
#endif
