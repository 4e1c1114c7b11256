/* A path as it is written in the CSV and given to prof_query(): names joined by '/', with '\'
 * before a '/' or '\' inside a name. */
#pragma once

#include "snapshot/model/tree.h"
#include "snapshot/text/name-forms.h"

/* Starts as zeroes. */
typedef struct {
    char **names; /* unescaped and valid UTF-8, like the names in a snapshot */
    size_t count;
} ProfParsedPath;

/* False if memory ran out. */
bool prof_parsed_path_append(ProfParsedPath *path, const char *name);

/* Appends the names in `text`. Returns 0, -ENOMEM, or -ENOENT if nothing could have that path. */
int prof_parsed_path_parse(ProfParsedPath *path, const char *text);

void prof_parsed_path_clear(ProfParsedPath *path);

/* The node's path in written form, from malloc(). NULL if memory ran out. */
char *prof_node_dup_path(const ProfNode *node);

/* The same, with each name in that form. */
char *prof_node_dup_path_as(const ProfNode *node, ProfNameForm form);
