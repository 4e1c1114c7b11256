/* Finds what differs between builds. A *setting* is a macro from the source or the options, such
 * as "WGS=64", or any other option. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *description; /* (nullable) of a variant or a build */
    char *text;              /* (transfer full) */
    void *item;              /* the caller's */
} ProfDistinction;

/* Sets each `text` to those of its settings that not all the others have, with spaces between.
 * Too many end in "…". Returns false if memory ran out; the caller frees the texts either way. */
bool prof_settings_distinguish(ProfDistinction *all, size_t count);
