#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input as several texts, split at NULs. Each has an allocation of its own, so that ASan sees
 * a read past its end. Past the input's end they are empty. */
typedef struct {
    const uint8_t *data;
    size_t left;
} Input;

static inline char *take_text(Input *input)
{
    size_t length = input->left ? strnlen((const char *)input->data, input->left) : 0;
    char *text = g_strndup(length ? (const char *)input->data : "", length);
    length += length < input->left;
    *input = (Input){input->data + length, input->left - length};
    return text;
}
