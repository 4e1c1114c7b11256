/* Matches the globs of --only. */
#pragma once

#include "snapshot/model/tree.h"

#include <glib.h>

/* Whether the node's path or name matches, in full or in a shorter form of functions' names. A *
 * also matches a /. */
gboolean prof_node_matches(const ProfNode *node, const char *pattern);

/* The same, but the path and the pattern also match if they do once recursion is folded. */
gboolean prof_node_matches_folded(const ProfNode *node, const char *pattern);
