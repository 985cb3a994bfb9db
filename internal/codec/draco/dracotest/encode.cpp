#include <cstdlib>
#include <cstring>

#include <draco/compression/encode.h>

namespace {

template <typename T>
void addAttribute(draco::Mesh &mesh, draco::GeometryAttribute::Type semantic, draco::DataType type, int componentCount, const T *values) {
	draco::GeometryAttribute attribute;
	attribute.Init(semantic, nullptr, componentCount, type, false, sizeof(T) * componentCount, 0);
	const int id = mesh.AddAttribute(attribute, true, mesh.num_points());
	mesh.attribute(id)->buffer()->Write(0, values, sizeof(T) * componentCount * mesh.num_points());
}

}  // namespace

extern "C" void *encodeDraco(const float *positions, const float *normals, const float *uvs, const uint8_t *colors, int vertexCount,
                             const uint32_t *indices, int faceCount, int speed, int *size) {
	draco::Mesh mesh;
	mesh.set_num_points(vertexCount);
	addAttribute(mesh, draco::GeometryAttribute::POSITION, draco::DT_FLOAT32, 3, positions);
	addAttribute(mesh, draco::GeometryAttribute::NORMAL, draco::DT_FLOAT32, 3, normals);
	addAttribute(mesh, draco::GeometryAttribute::TEX_COORD, draco::DT_FLOAT32, 2, uvs);
	addAttribute(mesh, draco::GeometryAttribute::COLOR, draco::DT_UINT8, 4, colors);
	for (; faceCount > 0; faceCount--, indices += 3) {
		mesh.AddFace({draco::PointIndex(indices[0]), draco::PointIndex(indices[1]), draco::PointIndex(indices[2])});
	}
	draco::Encoder encoder;
	encoder.SetSpeedOptions(speed, speed);
	for (int a = 0; a < 3; a++) encoder.SetAttributeQuantization(mesh.attribute(a)->attribute_type(), 14);
	draco::EncoderBuffer stream;
	if (!(mesh.num_faces() > 0 ? encoder.EncodeMeshToBuffer(mesh, &stream) : encoder.EncodePointCloudToBuffer(mesh, &stream)).ok()) return nullptr;
	*size = stream.size();
	return std::memcpy(std::malloc(stream.size()), stream.data(), stream.size());
}
