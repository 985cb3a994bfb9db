#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include <jpeglib.h>

typedef struct {
	int width, height;
	bool isCMYK;        // the output is CMYK, not RGBA
	bool isInverted;    // Adobe's CMYK convention: 255 means 0% ink
	bool hasLostPixels; // libjpeg substituted values for corrupt or missing data
	bool exceedsScanLimit;
	char message[JMSG_LENGTH_MAX];
} JpegResult;

// Parses the header and, unless pixels is NULL, decodes four bytes per pixel. Returns false on a fatal error.
bool readJpeg(const unsigned char *data, size_t size, unsigned char *pixels, int maxScanCount, JpegResult *result);
