#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { DracoOK, DracoCorrupt, DracoMemoryLimitExceeded, DracoNoAttribute, DracoNotConvertible } DracoStatus;

typedef struct {
	void *geometry;
	bool isMesh;
	uint32_t vertexCount, faceCount;
	char message[128];
} DracoResult;

// On success, every index is in range and result->geometry must be released with dracoFree.
DracoStatus dracoDecode(const char *data, size_t size, int64_t maxByteCount, DracoResult *result);
// Writes three indices per face to out. geometry must be a mesh.
void dracoCopyIndices(const void *geometry, uint32_t *out);
// Writes componentCount values of the OpenGL component type glType per vertex to out.
DracoStatus dracoCopyAttribute(const void *geometry, uint32_t uniqueID, int glType, int componentCount, void *out);
void dracoFree(void *geometry);

#ifdef __cplusplus
}
#endif
