/* Reads the texts that the OpenCL layer gives a kernel's variant, which are those of the CSV:
 *
 *   name          saxpy global=1024x768 local=16x16 build=0a1b2c3d
 *   description   local_memory=512 private_memory=0 options=-DTILE=16 -cl-mad-enable */
#pragma once

#include <glib.h>

/* The value of `field` in `text` (nullable); NULL if it is not there. The value of `options` runs
 * to the end of the text. */
char *prof_variant_dup_field(const char *text, const char *field);

/* The kernel function, which is the first word of a variant's name. */
char *prof_variant_dup_function(const char *name);
