#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each function returns NULL on success, or an error message. Nothing is freed, because the process exits after one
// file.
typedef struct exr_reader exr_reader;

// exr_open parses the header. data must outlive the reader.
const char *exr_open(const void *data, size_t size, int max_dimension, int thread_count, exr_reader **reader, int *width, int *height);

// exr_read_rows writes row_count rows of linear Rec. 709 pixels to rgb. It does not write the pixels outside the data
// window.
const char *exr_read_rows(exr_reader *reader, int first_row, int row_count, float *rgb);

#ifdef __cplusplus
}
#endif
