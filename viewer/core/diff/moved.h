/* Pairs paths that are gone with new ones that end in the same name: zones that have moved under a
 * new or renamed parent, or out of one that is gone. Diffs and the viewer's baselines both use it.
 */
#pragma once

#include "segment/layout.h"

#include <glib.h>

/* A path that only one side has. */
typedef struct ProfLonePath {
    gpointer item; /* the caller's */
    ProfKind kind;
    GPtrArray *names;           /* (element-type utf8) from the outermost; at least one */
    gboolean has_lone_parent;   /* the other side lacks the path around it too */
    struct ProfLonePath *match; /* (nullable) from prof_pair_moved() */
} ProfLonePath;

/* Returns (transfer full) (element-type ProfLonePath) an empty list. */
GPtrArray *prof_lone_paths_new(void);

/* `names` is (transfer full). */
void prof_lone_paths_add(GPtrArray *paths, gpointer item, ProfKind kind, GPtrArray *names,
                         gboolean has_lone_parent);

/* Sets `match` on both sides. Among several of one name, the paths that are most alike are paired,
 * and those that tie are left alone. */
void prof_pair_moved(GPtrArray *gone, GPtrArray *added);
