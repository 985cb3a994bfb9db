// The normal of the triangle, on its visible side.
vec3 computeFaceNormal() {
#if defined(POSITION) && defined(TRIANGLES)
    return safeNormalize(cross(safeNormalize(dFdx(vPosition)), dFdy(vPosition)));
#elif defined(NORMALS)
    return safeNormalize(vNormal);
#else
    return vec3(0.0);
#endif
}

// The normal of the visible side, before normal mapping.
vec3 computeGeometricNormal() {
#if defined(NORMALS) && defined(TWO_SIDED)
    return safeNormalize(gl_FrontFacing ? vNormal : -vNormal);
#elif defined(NORMALS)
    return safeNormalize(vNormal);
#else
    return computeFaceNormal();
#endif
}

// The tangent, bitangent and normal: from the tangent attribute, or else from screen-space derivatives of uv.
mat3 computeTangentFrame(vec3 normal, vec2 uv) {
#ifdef TWO_SIDED
    float faceSign = gl_FrontFacing ? 1.0 : -1.0;
#else
    float faceSign = 1.0;
#endif
#if defined(TANGENTS)
    vec3 tangent = safeNormalize(vTangent.xyz - normal * dot(normal, vTangent.xyz));
    return mat3(tangent * faceSign, cross(normal, tangent) * (vTangent.w < 0.0 ? -1.0 : 1.0), normal);
#elif defined(POSITION)
    vec3 positionDx = dFdx(vPosition), positionDy = dFdy(vPosition);
    vec2 uvDx = dFdx(uv), uvDy = dFdy(uv);
    float area = uvDx.x * uvDy.y - uvDx.y * uvDy.x;
    vec3 positionDu = (positionDx * uvDy.y - positionDy * uvDx.y) * sign(area);
    vec3 tangent = safeNormalize(positionDu - normal * dot(normal, positionDu));
    // V increases downwards in the image while a normal map's green axis points up, so unmirrored UVs have negative area.
    return mat3(tangent * faceSign, cross(normal, tangent) * (-sign(area) * faceSign), normal);
#else
    return mat3(0.0);
#endif
}

vec3 applyNormalMap(vec3 normal, vec3 texel, float scale, vec2 uv) {
    return safeNormalize(computeTangentFrame(normal, uv) * ((texel * 2.0 - 1.0) * vec3(scale, scale, 1.0)));
}
