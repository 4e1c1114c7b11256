/* Allocates memory that is never freed, up to a limit. Not malloc(), which may be the very function
 * that is being entered. Needs libprof's lock. */
#pragma once

#include <stddef.h>

/* Both return (transfer none) (nullable): NULL at the limit. */
void *prof_bump_allocate(size_t size);
const char *prof_bump_copy_text(const char *text);
