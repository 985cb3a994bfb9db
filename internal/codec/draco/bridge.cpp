#include "bridge.h"

#include <cstdio>
#include <cstring>

#include <draco/mesh/mesh.h>

#include "checked_decoder.h"
#include "memory_limit.h"

namespace {

// The OpenGL component types that glTF accessors use.
enum { glByte = 5120, glUnsignedByte = 5121, glShort = 5122, glUnsignedShort = 5123, glUnsignedInt = 5125, glFloat = 5126 };

template <typename T>
DracoStatus copyAttribute(const draco::PointAttribute &attribute, uint32_t pointCount, draco::DataType type, int componentCount, void *out) {
	const bool hasSameLayout = attribute.data_type() == type && attribute.num_components() == componentCount;
	T *value = static_cast<T *>(out);
	for (draco::PointIndex p(0); p < pointCount; ++p, value += componentCount) {
		if (hasSameLayout) {
			std::memcpy(value, attribute.GetAddressOfMappedIndex(p), sizeof(T) * componentCount);
		} else if (!attribute.ConvertValue(attribute.mapped_index(p), componentCount, value)) {
			return DracoNotConvertible;
		}
	}
	return DracoOK;
}

}  // namespace

DracoStatus dracoDecode(const char *data, size_t size, int64_t maxByteCount, DracoResult *result) try {
	MemoryLimit limit(maxByteCount);
	std::unique_ptr<draco::PointCloud> cloud = decodeChecked(data, size);
	const auto *mesh = dynamic_cast<const draco::Mesh *>(cloud.get());
	result->isMesh = mesh != nullptr;
	result->faceCount = mesh != nullptr ? mesh->num_faces() : 0;
	result->vertexCount = cloud->num_points();
	result->geometry = cloud.release();
	return DracoOK;
} catch (const MemoryLimit::Exceeded &) {
	return DracoMemoryLimitExceeded;
} catch (const std::exception &e) {
	std::snprintf(result->message, sizeof result->message, "%s", e.what());
	return DracoCorrupt;
}

void dracoCopyIndices(const void *geometry, uint32_t *out) {
	const auto *mesh = static_cast<const draco::Mesh *>(static_cast<const draco::PointCloud *>(geometry));
	for (draco::FaceIndex f(0); f < mesh->num_faces(); ++f) {
		for (draco::PointIndex p : mesh->face(f)) *out++ = p.value();
	}
}

DracoStatus dracoCopyAttribute(const void *geometry, uint32_t uniqueID, int glType, int componentCount, void *out) {
	const auto *cloud = static_cast<const draco::PointCloud *>(geometry);
	const draco::PointAttribute *attribute = cloud->GetAttributeByUniqueId(uniqueID);
	if (attribute == nullptr) return DracoNoAttribute;
	const uint32_t pointCount = cloud->num_points();
	switch (glType) {
	case glByte: return copyAttribute<int8_t>(*attribute, pointCount, draco::DT_INT8, componentCount, out);
	case glUnsignedByte: return copyAttribute<uint8_t>(*attribute, pointCount, draco::DT_UINT8, componentCount, out);
	case glShort: return copyAttribute<int16_t>(*attribute, pointCount, draco::DT_INT16, componentCount, out);
	case glUnsignedShort: return copyAttribute<uint16_t>(*attribute, pointCount, draco::DT_UINT16, componentCount, out);
	case glUnsignedInt: return copyAttribute<uint32_t>(*attribute, pointCount, draco::DT_UINT32, componentCount, out);
	case glFloat: return copyAttribute<float>(*attribute, pointCount, draco::DT_FLOAT32, componentCount, out);
	default: return DracoNotConvertible;
	}
}

void dracoFree(void *geometry) { delete static_cast<draco::PointCloud *>(geometry); }
