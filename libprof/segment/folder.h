/* Where segments live, and how a writer shows that it is alive. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char paths[2][PATH_MAX];
    size_t count;
} ProfFolders;

/* PROF_DIR, or else the defaults. Writers take the first that works; readers watch them all. */
void prof_folders_find(ProfFolders *folders);

/* Takes the lock that says "alive". It lasts as long as a descriptor or mapping made from `fd`. */
bool prof_segment_lock(int fd);

/* Whether the segment's writer is alive. It takes no lock itself, so a reader can never hold a
 * writer up. */
bool prof_segment_is_locked(int fd);

bool prof_has_suffix(const char *text, const char *suffix);
