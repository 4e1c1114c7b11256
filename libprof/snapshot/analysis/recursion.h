/* Folds recursion: a call of a zone that is open already goes in that zone's row, and what it calls
 * goes below that row. So a/b/a/c becomes a/c.
 *
 * A folded row counts all its calls, and its time once. A row between the two, such as b, loses
 * the inner call's time, so that the tree still adds up. Both get a `recursion_depth`.
 *
 * Sampled functions fold in the same way, among those of one zone. */
#pragma once

#include "snapshot/model/tree.h"

bool prof_node_can_recurse(const ProfNode *node);

/* Returns (transfer full) a tree that numbers its nodes as `by_path` does; `by_path` itself if that
 * has no recursion. NULL if memory ran out. */
ProfTree *prof_recursion_fold(const ProfTree *by_path);
