/* Reads the texts that the OpenCL layer gives a kernel's variant, which are those of the CSV:
 *
 *   name          saxpy global=1024x768 local=16x16 build=0a1b2c3d
 *   description   local_memory=512 private_memory=0 defines=VW:4,FAST options=-DTILE=16 -w
 *
 * A build's description has the same form. */
#pragma once

#include <stddef.h>

/* A part of a text. */
typedef struct {
    const char *start;
    size_t length;
} ProfSlice;

/* The value of `field` in `text` (nullable); it starts at NULL if the field is not there. The value
 * of `options` runs to the end of the text. */
ProfSlice prof_field_find(const char *text, const char *field);

/* The first build option in `options`: a word, with the next one after -D, -U or -I. Its length is
 * 0 at the end of the text. */
ProfSlice prof_option_first(const char *options);

#define PROF_FOR_EACH_OPTION(option, text)                                \
    for (ProfSlice option = prof_option_first(text); (option).length > 0; \
         (option) = prof_option_first((option).start + (option).length))

/* The demangled name in a kernel's description (nullable), or else `name`. */
const char *prof_kernel_title(const char *name, const char *description);
