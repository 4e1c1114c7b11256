/* Copies parts of a variant's texts: see snapshot/text/variant-fields.h. */
#pragma once

#include <glib.h>

/* The value of `field` in `text` (nullable); NULL if it is not there. The value of `options` runs
 * to the end of the text. */
char *prof_variant_dup_field(const char *text, const char *field);

/* The kernel function, which is the first word of a variant's name. */
char *prof_variant_dup_function(const char *name);
