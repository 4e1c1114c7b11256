/* A path as it is written in the CSV and given to prof_query(): names joined by '/', with '\'
 * before a '/' or '\' inside a name. */
#pragma once

#include "snapshot/model/tree.h"

/* Starts as zeroes. */
typedef struct {
    char **names; /* as a snapshot has them */
    size_t count;
} ProfPath;

/* False if memory ran out. */
bool prof_path_append(ProfPath *path, const char *name);

/* Appends the names in `text`. Returns 0, -ENOMEM, or -ENOENT if nothing could have that path. */
int prof_path_parse(ProfPath *path, const char *text);

void prof_path_clear(ProfPath *path);

/* Free it with free(). NULL if memory ran out. */
char *prof_path_dup(const ProfNode *node);
