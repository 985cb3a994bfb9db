// Constrained Delaunay triangulation with exact predicates.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

// GridPoint has coordinates from 0 to maxGridCoordinate, so that the in-circle determinant fits in 128 bits.
using GridPoint = std::array<int64_t, 2>;
constexpr int64_t maxGridCoordinate = 1 << 27;

// triangulatePolygon returns the counter-clockwise triangles inside closed loops of segments, by the even-odd rule.
// A point that is in no segment is an interior vertex. The result is empty if points coincide, or segments touch or cross.
std::vector<std::array<int, 3>> triangulatePolygon(std::vector<GridPoint> points, const std::vector<std::array<int, 2>> &segments);
