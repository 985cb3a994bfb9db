#include "library.h"

#include <stdlib.h>
#include <string.h>

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

// Stream is an in-memory file. aiFileIO.UserData points to a prototype Stream. openStream returns a copy of the
// prototype, so each open file has its own position.
typedef struct {
	struct aiFile file;
	const char *name, *data;
	size_t size, position;
} Stream;

static size_t readStream(struct aiFile *file, char *buffer, size_t elementSize, size_t count) {
	Stream *stream = (Stream *)file;
	size_t availableCount = elementSize == 0 ? 0 : (stream->size - stream->position) / elementSize;
	count = count < availableCount ? count : availableCount;
	memcpy(buffer, stream->data + stream->position, count * elementSize);
	stream->position += count * elementSize;
	return count;
}

static enum aiReturn seekStream(struct aiFile *file, size_t offset, enum aiOrigin origin) {
	Stream *stream = (Stream *)file;
	size_t position = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? stream->position : stream->size);
	if (position > stream->size) {
		return aiReturn_FAILURE;
	}
	stream->position = position;
	return aiReturn_SUCCESS;
}

static size_t getPosition(struct aiFile *file) { return ((Stream *)file)->position; }
static size_t getSize(struct aiFile *file) { return ((Stream *)file)->size; }

static struct aiFile *openStream(struct aiFileIO *io, const char *name, const char *mode) {
	const Stream *prototype = (const Stream *)io->UserData;
	Stream *stream = strcmp(name, prototype->name) == 0 && mode[0] == 'r' ? malloc(sizeof(Stream)) : NULL;
	return stream ? memcpy(stream, prototype, sizeof(Stream)) : NULL;
}

static void closeStream(struct aiFileIO *io, struct aiFile *file) { free(file); }

static void appendWarning(const char *line, char *user) {
	Warnings *warnings = (Warnings *)user;
	if (strncmp(line, "Warn", 4) != 0 && strncmp(line, "Error", 5) != 0) {
		return;
	}
	size_t length = strlen(line);
	if (length <= sizeof(warnings->text) - warnings->length) {
		memcpy(warnings->text + warnings->length, line, length);
		warnings->length += length;
	}
}

const struct aiScene *importScene(const char *name, const char *data, size_t size, Warnings *warnings) {
	Stream prototype = {
		{.ReadProc = readStream, .SeekProc = seekStream, .TellProc = getPosition, .FileSizeProc = getSize}, name, data, size, 0,
	};
	struct aiFileIO io = {openStream, closeStream, (aiUserData)&prototype};
	struct aiLogStream log = {appendWarning, (char *)warnings};
	struct aiPropertyStore *properties = aiCreatePropertyStore();
	aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
	aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, 1);
	aiAttachLogStream(&log);
	const struct aiScene *scene = aiImportFileExWithProperties(name, 0, &io, properties);
	aiDetachLogStream(&log);
	aiReleasePropertyStore(properties);
	return scene;
}
