// The libjpeg API is used instead of TurboJPEG. After one warning, TurboJPEG reports a later fatal error as another
// warning.
#include "bridge.h"

#include <setjmp.h>

#include <jerror.h>

typedef struct {
	struct jpeg_decompress_struct decoder;
	struct jpeg_error_mgr errors;
	struct jpeg_progress_mgr progress;
	jmp_buf errorJump;
	int maxScanCount;
	JpegResult *result;
} DecodeContext;

static void handleError(j_common_ptr common) {
	DecodeContext *context = (DecodeContext *)common;
	common->err->format_message(common, context->result->message);
	longjmp(context->errorJump, 1);
}

static void handleMessage(j_common_ptr common, int level) {
	DecodeContext *context = (DecodeContext *)common;
	switch (common->err->msg_code) {
	case JWRN_JPEG_EOF:
		// A progressive file truncated between scans raises no other warning, so check for incomplete coefficients.
		if (!context->decoder.progressive_mode || context->decoder.coef_bits == NULL) return;
		for (int c = 0; c < context->decoder.num_components; c++) {
			context->result->hasLostPixels |= context->decoder.coef_bits[c][DCTSIZE2 - 1] != 0;
		}
		break;
	case JWRN_HIT_MARKER:
	case JWRN_HUFF_BAD_CODE:
	case JWRN_MUST_RESYNC:
		context->result->hasLostPixels = true;
		break;
	default:
		return;
	}
	if (context->result->message[0] == 0) common->err->format_message(common, context->result->message);
}

static void checkScanCount(j_common_ptr common) {
	DecodeContext *context = (DecodeContext *)common;
	if (context->decoder.input_scan_number > context->maxScanCount) {
		context->result->exceedsScanLimit = true;
		longjmp(context->errorJump, 1);
	}
}

static bool runDecoder(DecodeContext *context, const unsigned char *data, size_t size, unsigned char *pixels) {
	j_decompress_ptr decoder = &context->decoder;
	JpegResult *result = context->result;
	if (setjmp(context->errorJump)) return false;
	jpeg_create_decompress(decoder);
	decoder->progress = &context->progress;
	jpeg_mem_src(decoder, data, size);
	jpeg_read_header(decoder, TRUE);
	result->width = decoder->image_width;
	result->height = decoder->image_height;
	result->isCMYK = decoder->jpeg_color_space == JCS_CMYK || decoder->jpeg_color_space == JCS_YCCK;
	result->isInverted = decoder->saw_Adobe_marker;
	if (pixels == NULL) return true;

	decoder->out_color_space = result->isCMYK ? JCS_CMYK : JCS_EXT_RGBA;
	jpeg_start_decompress(decoder);
	while (decoder->output_scanline < decoder->output_height) {
		JSAMPROW row = pixels + (size_t)decoder->output_scanline * decoder->output_width * 4;
		jpeg_read_scanlines(decoder, &row, 1);
	}
	return true;
}

bool readJpeg(const unsigned char *data, size_t size, unsigned char *pixels, int maxScanCount, JpegResult *result) {
	DecodeContext context = {.maxScanCount = maxScanCount, .result = result, .progress.progress_monitor = checkScanCount};
	context.decoder.err = jpeg_std_error(&context.errors);
	context.errors.error_exit = handleError;
	context.errors.emit_message = handleMessage;
	bool ok = runDecoder(&context, data, size, pixels);
	jpeg_destroy_decompress(&context.decoder);
	return ok;
}
