#include <stddef.h>

#include <assimp/scene.h>

// Warnings stores Assimp's warnings and errors as lines of text. A line that does not fit is discarded.
typedef struct {
	char text[1 << 16];
	size_t length;
} Warnings;

// importScene imports data as a virtual file. The extension of name selects the format. Assimp cannot open any other
// file. On failure it returns NULL, and aiGetErrorString returns the cause.
const struct aiScene *importScene(const char *name, const char *data, size_t size, Warnings *warnings);
