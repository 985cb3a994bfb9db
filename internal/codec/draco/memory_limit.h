#pragma once

#include <cstdint>
#include <new>

// Within the scope of a MemoryLimit, operator new on the same thread throws Exceeded if the live allocations would
// exceed byteCount.
class MemoryLimit {
public:
	struct Exceeded : std::bad_alloc {};

	explicit MemoryLimit(int64_t byteCount);
	~MemoryLimit();

	// Throws Exceeded unless byteCount bytes remain.
	static void requireAvailable(uint64_t byteCount);
	// Makes a single allocation larger than byteCount throw std::length_error, regardless of the remaining limit.
	static void setMaxAllocationSize(uint64_t byteCount);
};
