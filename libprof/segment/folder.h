/* Where segments live. */
#pragma once

#include "segment/layout.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* PROF_KEEP shows in a file's name, so that kept segments are passed over without opening any. */
#define PROF_KEPT_SUFFIX ".kept" PROF_SEG_SUFFIX

/* Follows a segment's whole name until its header has been filled in. */
#define PROF_UNPUBLISHED_SUFFIX ".new"

typedef struct {
    char paths[2][PATH_MAX];
    size_t count;
} ProfFolders;

/* PROF_DIR, or else the defaults. Writers take the first that works; readers watch them all. */
void prof_folders_find(ProfFolders *folders);

bool prof_has_suffix(const char *text, const char *suffix);
