// Constrained Delaunay triangulation. Points are inserted with Lawson's edge flips, and then segments are inserted by
// Sloan's method (Computers & Structures 47, 1993).
#include "delaunay.h"

#include <algorithm>
#include <deque>

namespace {

constexpr int noIndex = -1;

// The half-edges of triangle t are 3t, 3t + 1 and 3t + 2.
int getNext(int edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
int getPrevious(int edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

class Triangulation {
public:
	// The triangulation starts as one triangle that encloses the grid. Its three corners are appended to points.
	explicit Triangulation(std::vector<GridPoint> input) : points(std::move(input)), pointCount(int(points.size())), outgoingEdges(pointCount + 3, noIndex) {
		const int64_t size = maxGridCoordinate;
		points.insert(points.end(), {{-size, -size}, {5 * size, -size}, {-size, 5 * size}});
		edges.reserve(6 * pointCount + 3);
		edges.resize(3);
		for (int i = 0; i < 3; i++) setEdge(i, {pointCount + i, noIndex});
	}

	// insertPoint inserts point, and returns false if it coincides with an existing point. The search for the
	// containing triangle starts at startPoint, which must be an already inserted point or noIndex. insertPoint must
	// not be called after insertSegment.
	bool insertPoint(int point, int startPoint) {
		int edge = startPoint == noIndex ? 0 : outgoingEdges[startPoint];
		for (int passedCount = 0; passedCount < 3;) {
			if (points[edges[edge].origin] == points[point]) return false;
			if (computeDoubleArea(edges[edge].origin, getTarget(edge), point) < 0) {
				edge = edges[edge].twin, passedCount = 0;
			} else {
				edge = getNext(edge), passedCount++;
			}
		}
		// If point lies on an edge, one of the three new triangles is degenerate; the first flip of that edge removes
		// it.
		const int first = edge - edge % 3, triangles[3] = {first, int(edges.size()), int(edges.size()) + 3};
		const Edge sides[3] = {edges[first], edges[first + 1], edges[first + 2]};
		edges.resize(edges.size() + 6);
		for (int i = 0; i < 3; i++) {
			setEdge(triangles[i], sides[i]);
			setEdge(triangles[i] + 1, {sides[(i + 1) % 3].origin, triangles[(i + 1) % 3] + 2});
			setEdge(triangles[i] + 2, {point, triangles[(i + 2) % 3] + 1});
		}
		for (pending.assign(triangles, triangles + 3); !pending.empty();) {
			edge = pending.back(), pending.pop_back();
			if (int twin = edges[edge].twin; needsFlip(edge)) {
				flipEdge(edge);
				pending.insert(pending.end(), {getPrevious(edge), getNext(twin)}); // the two edges that are now opposite the inserted point
			}
		}
		return true;
	}

	bool insertSegment(int from, int to) {
		int edge = findEdge(from, to);
		if (edge == noIndex) {
			if (!removeCrossings(from, to)) return false;
			edge = findEdge(from, to);
		}
		if (edge == noIndex || edges[edge].isSegment) return false;
		edges[edge].isSegment = edges[edges[edge].twin].isSegment = true;
		return true;
	}

	// restoreDelaunay flips edges to remove the sliver triangles that insertSegment creates.
	void restoreDelaunay() {
		while (!pending.empty()) {
			int edge = pending.back(), twin = edges[edge].twin;
			pending.pop_back();
			if (needsFlip(edge)) flipEdge(edge), queueTriangles(edge, twin);
		}
	}

	std::vector<std::array<int, 3>> listInnerTriangles() const {
		std::vector<std::array<int, 3>> triangles;
		std::vector<bool> isVisited(edges.size() / 3);
		std::vector<std::pair<int, bool>> stack{{outgoingEdges[pointCount], false}};
		while (!stack.empty()) {
			auto [edge, isInside] = stack.back();
			stack.pop_back();
			if (edge == noIndex || isVisited[edge / 3]) continue;
			isVisited[edge / 3] = true;
			if (isInside) triangles.push_back({edges[edge].origin, getTarget(edge), getApex(edge)});
			for (int side : {edge, getNext(edge), getPrevious(edge)}) stack.emplace_back(edges[side].twin, isInside != edges[side].isSegment);
		}
		return triangles;
	}

private:
	struct Edge {
		int origin, twin;
		bool isSegment = false;
	};

	std::vector<GridPoint> points;
	int pointCount; // excludes the enclosing triangle
	std::vector<int> outgoingEdges; // the index of one half-edge that starts at each point
	std::vector<Edge> edges;
	std::vector<int> pending; // edges that may violate the Delaunay condition

	int getTarget(int edge) const { return edges[getNext(edge)].origin; }
	int getApex(int edge) const { return edges[getPrevious(edge)].origin; }
	int rotateEdge(int edge) const { return edges[getPrevious(edge)].twin; }

	void setEdge(int index, Edge edge) {
		edges[index] = edge, outgoingEdges[edge.origin] = index;
		if (edge.twin != noIndex) edges[edge.twin].twin = index;
	}

	// computeDoubleArea returns twice the signed area of the triangle (a, b, c).
	int64_t computeDoubleArea(int a, int b, int c) const {
		const GridPoint &p = points[a], &q = points[b], &r = points[c];
		return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
	}

	bool separatesPoints(int from, int to, int a, int b) const { return __int128(computeDoubleArea(from, to, a)) * computeDoubleArea(from, to, b) < 0; }

	bool needsFlip(int edge) const {
		if (edges[edge].twin == noIndex || edges[edge].isSegment) return false;
		const int corners[3] = {edges[edge].origin, getTarget(edge), getApex(edge)}, opposite = getApex(edges[edge].twin);
		__int128 determinant = 0;
		for (int i = 0; i < 3; i++) {
			int64_t x = points[corners[i]][0] - points[opposite][0], y = points[corners[i]][1] - points[opposite][1];
			determinant += __int128(x * x + y * y) * computeDoubleArea(opposite, corners[(i + 1) % 3], corners[(i + 2) % 3]);
		}
		return determinant > 0;
	}

	// flipEdge replaces the diagonal of the two triangles that share edge. Afterwards, edge connects the two former
	// apexes: it starts at the apex of its twin's triangle, and ends at the apex of its own triangle. An apex is the
	// vertex opposite a half-edge.
	void flipEdge(int edge) {
		const int twin = edges[edge].twin, ring[4] = {getNext(edge), getPrevious(edge), getNext(twin), getPrevious(twin)};
		const Edge sides[4] = {edges[ring[0]], edges[ring[1]], edges[ring[2]], edges[ring[3]]};
		setEdge(edge, {sides[3].origin, twin});
		setEdge(twin, {sides[1].origin, edge});
		for (int i = 0; i < 4; i++) setEdge(ring[i], sides[(i + 1) % 4]);
	}

	void queueTriangles(int edge, int twin) {
		pending.insert(pending.end(), {edge, getNext(edge), getPrevious(edge), getNext(twin), getPrevious(twin)});
	}

	// findOutgoingEdge returns a half-edge whose origin is `from` and that satisfies isMatch, or noIndex. `from` must
	// not be a corner of the enclosing triangle, because the triangle fan of such a corner is not closed.
	template <typename Predicate> int findOutgoingEdge(int from, Predicate isMatch) const {
		int edge = outgoingEdges[from];
		do {
			if (isMatch(edge)) return edge;
		} while ((edge = rotateEdge(edge)) != outgoingEdges[from]);
		return noIndex;
	}

	int findEdge(int from, int to) const { return findOutgoingEdge(from, [&](int edge) { return getTarget(edge) == to; }); }

	bool removeCrossings(int from, int to) {
		int edge = findOutgoingEdge(from, [&](int e) { return computeDoubleArea(from, to, getTarget(e)) < 0 && computeDoubleArea(from, to, getApex(e)) > 0; });
		if (edge == noIndex) return false;
		std::deque<std::pair<int, int>> crossings; // stored as point pairs, because a flip changes half-edge indices
		for (edge = getNext(edge);;) {
			if (edges[edge].isSegment) return false;
			crossings.push_back(std::minmax({edges[edge].origin, getTarget(edge)}));
			edge = edges[edge].twin;
			if (getApex(edge) == to) break;
			int64_t side = computeDoubleArea(from, to, getApex(edge));
			if (side == 0) return false;
			edge = side > 0 ? getNext(edge) : getPrevious(edge);
		}
		for (; !crossings.empty(); crossings.pop_front()) {
			auto [a, b] = crossings.front();
			edge = findEdge(a, b);
			int twin = edges[edge].twin, c = getApex(edge), d = getApex(twin);
			if (!separatesPoints(c, d, a, b)) { // the quadrilateral is not convex until another edge is flipped
				crossings.emplace_back(a, b);
				continue;
			}
			flipEdge(edge), queueTriangles(edge, twin);
			if (separatesPoints(from, to, c, d)) crossings.push_back(std::minmax({c, d}));
		}
		return true;
	}
};

} // namespace

std::vector<std::array<int, 3>> triangulatePolygon(std::vector<GridPoint> points, const std::vector<std::array<int, 2>> &segments) {
	const int pointCount = int(points.size());
	Triangulation triangulation(std::move(points));
	if (pointCount < 3 || !triangulation.insertPoint(0, noIndex)) return {};
	// Consecutive points are usually adjacent on a boundary, and inserting them in order would need a quadratic number
	// of flips. They are therefore inserted with a stride that halves in each pass.
	for (int stride = 1 << 29; stride > 0; stride /= 2) {
		for (int i = stride; i < pointCount; i += 2 * stride) {
			if (!triangulation.insertPoint(i, i - stride)) return {};
		}
	}
	for (auto [from, to] : segments) {
		if (!triangulation.insertSegment(from, to)) return {};
	}
	triangulation.restoreDelaunay();
	return triangulation.listInnerTriangles();
}
