#pragma once

#include <memory>

#include <draco/point_cloud/point_cloud.h>

// Returns a mesh or point cloud whose indices are all in range, or throws. Call it within the scope of a MemoryLimit.
std::unique_ptr<draco::PointCloud> decodeChecked(const char *data, size_t size);
