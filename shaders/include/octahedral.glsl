// Octahedral encoding maps a direction to two coordinates from 0 to 1 (Cigolle et al., 2014).
vec2 foldOctahedron(vec2 point) { return (1.0 - abs(point.yx)) * (step(0.0, point) * 2.0 - 1.0); }

vec2 encodeOctahedral(vec3 direction) {
    vec2 point = direction.xy / max(abs(direction.x) + abs(direction.y) + abs(direction.z), 1e-18);
    return (direction.z < 0.0 ? foldOctahedron(point) : point) * 0.5 + 0.5;
}

vec3 decodeOctahedral(vec2 encoded) {
    vec2 point = encoded * 2.0 - 1.0;
    float z = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3(z < 0.0 ? foldOctahedron(point) : point, z));
}
