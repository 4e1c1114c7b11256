/* NVTX's texts: wide ones, and those that it keeps behind a handle. */
#pragma once

#include "segment/layout.h"

#include <wchar.h>

/* Enough to show that a name is too long, and for one more character. */
#define PROF_NAME_ROOM (PROF_MAX_NAME + 8)

/* Writes `text` (nullable) as UTF-8, whatever the locale, and returns `buffer`. */
const char *prof_narrow(const wchar_t *text, char buffer[PROF_NAME_ROOM]);

/* Returns (transfer none) a lasting copy, which is the same for equal texts. Past a limit it is
 * PROF_OTHER, and a loss. `text` is (nullable). */
const char *prof_keep_text(const char *text);
