/* Reads the texts that the layer gives a variant, which are those of the CSV:
 *
 *   name          saxpy global=1024x768 local=16x16 build=0a1b2c3d
 *   description   local_memory=512 private_memory=0 options=-DTILE=16 -cl-mad-enable */
#pragma once

#include <glib.h>

/* NULL if `text` is NULL or lacks the field. `options` runs to the end. */
char *prof_variant_dup_field(const char *text, const char *field);

/* The first word of its name. */
char *prof_variant_dup_function(const char *name);
