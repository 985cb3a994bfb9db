// Subclasses of libdraco's decoders that add count and index validation.
#include "checked_decoder.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include <draco/compression/attributes/kd_tree_attributes_decoder.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>

#include "memory_limit.h"

namespace {

// Bytes reserved for the entropy coder's tables, whose size is independent of the geometry.
constexpr uint64_t entropyTableSize = 8 << 20;

// Limits the size of each allocation according to the declared vertex, index and attribute sizes. Without this limit,
// libdraco would allocate an array for a corrupt element count later in the stream, and iterate over it for seconds.
template <typename Decoder>
class AllocationLimitedDecoder : public Decoder {
	bool DecodeAllAttributes() override {
		const draco::PointCloud &cloud = *this->point_cloud();
		const auto *mesh = dynamic_cast<const draco::Mesh *>(&cloud);
		const uint64_t pointCount = cloud.num_points(), indexCount = mesh != nullptr ? uint64_t{3} * mesh->num_faces() : 0;
		uint64_t pointSize = 0;
		for (int a = 0; a < cloud.num_attributes(); a++) pointSize += cloud.attribute(a)->byte_stride();
		MemoryLimit::requireAvailable(pointCount * pointSize);
		MemoryLimit::setMaxAllocationSize(entropyTableSize + 8 * std::max(pointCount, indexCount) * pointSize);
		return Decoder::DecodeAllAttributes();
	}
};

// A k-d tree stores a second point count, which libdraco uses as a loop bound without validation.
class CheckedKdTreeAttributesDecoder : public draco::KdTreeAttributesDecoder {
	bool DecodePortableAttributes(draco::DecoderBuffer *buffer) override {
		struct __attribute__((packed)) {
			uint8_t compressionLevel;
			uint32_t bitLength, pointCount;
		} tree;
		if (buffer->Peek(&tree) && tree.pointCount != GetDecoder()->point_cloud()->num_points()) {
			throw std::runtime_error("k-d tree point count differs from the header's point count");
		}
		return KdTreeAttributesDecoder::DecodePortableAttributes(buffer);
	}
};

class CheckedKdTreeDecoder : public draco::PointCloudKdTreeDecoder {
	bool CreateAttributesDecoder(int32_t id) override {
		if (bitstream_version() < DRACO_BITSTREAM_VERSION(2, 3)) throw std::runtime_error("k-d tree encoding before bitstream version 2.3 is not supported");
		return SetAttributesDecoder(id, std::make_unique<CheckedKdTreeAttributesDecoder>());
	}
};

void throwIfError(const draco::Status &status) {
	if (!status.ok()) throw std::runtime_error(status.error_msg());
}

template <typename Decoder, typename Geometry>
std::unique_ptr<draco::PointCloud> decodeAs(draco::DecoderBuffer buffer) {
	auto geometry = std::make_unique<Geometry>();
	throwIfError(AllocationLimitedDecoder<Decoder>().Decode(draco::DecoderOptions(), &buffer, geometry.get()));
	return geometry;
}

std::unique_ptr<draco::PointCloud> decodeByMethod(draco::DecoderBuffer buffer) {
	draco::DecoderBuffer headerBuffer = buffer;
	draco::DracoHeader header;
	throwIfError(draco::PointCloudDecoder::DecodeHeader(&headerBuffer, &header));
	if (header.encoder_type == draco::TRIANGULAR_MESH) {
		if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) return decodeAs<draco::MeshSequentialDecoder, draco::Mesh>(buffer);
		if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) return decodeAs<draco::MeshEdgebreakerDecoder, draco::Mesh>(buffer);
	} else {
		if (header.encoder_method == draco::POINT_CLOUD_SEQUENTIAL_ENCODING) return decodeAs<draco::PointCloudSequentialDecoder, draco::PointCloud>(buffer);
		if (header.encoder_method == draco::POINT_CLOUD_KD_TREE_ENCODING) return decodeAs<CheckedKdTreeDecoder, draco::PointCloud>(buffer);
	}
	throw std::runtime_error("unknown encoding method " + std::to_string(header.encoder_method));
}

bool isConsistent(const draco::PointCloud &cloud, const draco::Mesh *mesh) {
	for (int a = 0; a < cloud.num_attributes(); a++) {
		const draco::PointAttribute &attribute = *cloud.attribute(a);
		if (attribute.buffer() == nullptr || attribute.buffer()->data_size() < attribute.size() * attribute.byte_stride()) return false;
		if ((attribute.is_mapping_identity() ? attribute.size() : attribute.indices_map_size()) < cloud.num_points()) return false;
		for (draco::PointIndex p(0); p < cloud.num_points(); ++p) {
			if (attribute.mapped_index(p).value() >= attribute.size()) return false;
		}
	}
	for (draco::FaceIndex f(0); mesh != nullptr && f < mesh->num_faces(); ++f) {
		for (draco::PointIndex p : mesh->face(f)) {
			if (p >= cloud.num_points()) return false;
		}
	}
	return cloud.num_attributes() > 0;
}

}  // namespace

std::unique_ptr<draco::PointCloud> decodeChecked(const char *data, size_t size) {
	draco::DecoderBuffer buffer;
	buffer.Init(data, size);
	std::unique_ptr<draco::PointCloud> cloud = decodeByMethod(buffer);
	if (!isConsistent(*cloud, dynamic_cast<const draco::Mesh *>(cloud.get()))) {
		throw std::runtime_error("face indices or attribute sizes do not match the vertex count");
	}
	return cloud;
}
