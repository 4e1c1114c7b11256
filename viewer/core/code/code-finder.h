/* Looks on this machine for a source file that a recording names. It can block. */
#pragma once

#include <glib.h>

/* `bases` are the folders that a relative name may start from. Failing those, it looks in `chosen`
 * (nullable) for ever shorter endings of the name. Returns (transfer full) (nullable) an absolute
 * path. `is_guess` tells whether the path has only a part of the name. */
char *prof_code_find(const char *name, const char *const *bases, const char *chosen,
                     gboolean *is_guess);
