// libdraco reads array sizes from many fields of the stream, and some of those fields are entropy-coded. It accepts no
// custom allocator, so the only way to limit its allocations is to replace the global operator new. Outside the scope
// of a MemoryLimit, these operators behave as the standard ones.
#include "memory_limit.h"

#include <cstdlib>
#include <stdexcept>

namespace {
thread_local bool isLimited;
thread_local uint64_t remainingByteCount, maxAllocationSize;
}

MemoryLimit::MemoryLimit(int64_t byteCount) {
	isLimited = true;
	remainingByteCount = byteCount > 0 ? byteCount : 0;
	maxAllocationSize = UINT64_MAX;
}

MemoryLimit::~MemoryLimit() { isLimited = false; }

void MemoryLimit::requireAvailable(uint64_t byteCount) {
	if (byteCount > remainingByteCount) throw Exceeded();
}

void MemoryLimit::setMaxAllocationSize(uint64_t byteCount) { maxAllocationSize = byteCount; }

void *operator new(std::size_t size) {
	if (isLimited) {
		if (size > maxAllocationSize) throw std::length_error("allocation size exceeds the maximum for the declared vertex count");
		MemoryLimit::requireAvailable(size);
		remainingByteCount -= size;
	}
	void *block = std::malloc(size > 0 ? size : 1);
	if (block == nullptr) throw std::bad_alloc();
	return block;
}

void operator delete(void *block) noexcept { std::free(block); }

void operator delete(void *block, std::size_t size) noexcept {
	if (isLimited) remainingByteCount += size;
	std::free(block);
}
