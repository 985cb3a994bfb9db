#ifdef MATERIAL_TABLE
// The materials of a mesh that is merged from several meshes. They have no glTF extensions, and differ only in the
// fields of CoreMaterial.
uniform samplerBuffer materialTable;
struct CoreMaterial {
    vec4 baseColor;
    vec3 emissive;
    float alphaCutoff, metallic, roughness, normalScale, occlusionStrength, dielectricF0;
    float layers[CORE_SLOT_COUNT];
} material;

void loadMaterial() {
    vec4 texels[MATERIAL_TEXEL_COUNT];
    for (int i = 0; i < MATERIAL_TEXEL_COUNT; i++) texels[i] = texelFetch(materialTable, vMaterialTexel + i);
    material = CoreMaterial(texels[0], texels[1].rgb, texels[1].a, texels[2].x, texels[2].y, texels[2].z, texels[2].w, 0.04,
        float[](texels[3].x, texels[3].y, texels[3].z, texels[3].w, texels[4].x));
}

float getLayer(int slot) { return material.layers[slot]; }
#else
layout(std140) uniform Material {
    vec4 baseColor;
    vec3 emissive;                 float alphaCutoff;
    float metallic;                float roughness;          float normalScale;          float occlusionStrength;
    vec3 specularColor;            float specular;
    float ior;                     float dielectricF0;       float glossiness;           float transmission;
    float clearcoat;               float clearcoatRoughness; float clearcoatNormalScale; float dispersion;
    vec3 sheenColor;               float sheenRoughness;
    vec3 absorption;               float thickness;          // absorption is base-2 optical depth per unit length
    vec3 diffuseTransmissionColor; float diffuseTransmission;
    float iridescence;             float iridescenceIor;     vec2 iridescenceThickness;
    vec2 anisotropyDirection;      float anisotropy;
    vec4 uvRows[2 * SLOT_COUNT]; // two UV transform rows per texture slot (such as the normal map). Row 0's w: the array layer. Row 1's w: the index into unitTexels
    vec4 unitSlots[2];           // for each texture unit, one slot that uses it
} material;

// The renderer defines a macro for each texture in use, such as NORMAL_MAP, in terms of these functions.
vec2 transformUV(int slot, vec2 uv) {
    vec3 point = vec3(uv, 1.0);
    return vec2(dot(material.uvRows[2 * slot].xyz, point), dot(material.uvRows[2 * slot + 1].xyz, point));
}

float getLayer(int slot) { return material.uvRows[2 * slot].w; }

#ifdef GENERIC
// A generic program is an ubershader that many materials share. It samples every texture unit into unitTexels. The last
// two elements are neutral values for slots without a texture. Each slot selects one element.
vec4 unitTexels[UNIT_COUNT + 2];

vec2 getUnitUV(int unit) { return transformUV(int(material.unitSlots[unit / 4][unit % 4]), vUV[0]); }
vec4 getSlotTexel(int slot) { return unitTexels[int(material.uvRows[2 * slot + 1].w)]; }

void loadMaterial() {
    SAMPLE_UNITS
    unitTexels[UNIT_COUNT] = vec4(1.0);
    unitTexels[UNIT_COUNT + 1] = vec4(1.0, 0.5, 1.0, 1.0); // the neutral value for anisotropy
}
#else
void loadMaterial() {}
#endif
#endif

#ifdef OVERFLOW
// The textures that exceed the texture unit limit are layers of one array texture. Its sampler uses GL_REPEAT, so the
// other wrap modes are emulated.
uniform sampler2DArray overflowArray;

vec4 sampleOverflowArray(float layer, vec2 uv, ivec2 wrapModes) {
    vec2 margin = 0.5 / vec2(textureSize(overflowArray, 0).xy);
    vec2 wrapped = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(wrapModes, ivec2(WRAP_MIRRORED_REPEAT)));
    wrapped = mix(wrapped, clamp(wrapped, margin, 1.0 - margin), notEqual(wrapModes, ivec2(WRAP_REPEAT)));
    vec2 coverage = mix(vec2(1.0), step(abs(uv - 0.5), vec2(0.5)), equal(wrapModes, ivec2(WRAP_CLAMP_TO_BORDER)));
    return textureGrad(overflowArray, vec3(wrapped, layer), dFdx(uv), dFdy(uv)) * coverage.x * coverage.y;
}
#endif
