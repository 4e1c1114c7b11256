/* Names each variant by what tells it from the others of its kernel, on all paths of its device. */
#pragma once

#include "snapshot/model/tree.h"

/* For a merged tree, before it is shared. The getters below depend on it. False if memory ran out.
 */
bool prof_variants_label(ProfTree *tree);

/* A variant's short label (transfer none): its settings that differ, as in "WGS=64 WPT=2"; then its
 * work sizes and its build, if they are needed too. In a tree with no labels, its whole name. */
const char *prof_variant_label(const ProfNode *variant);

/* How much of the label is settings; perhaps 0. */
size_t prof_variant_settings_length(const ProfNode *variant);

/* Whether its mean time is the least of its siblings', and those are of several builds. */
bool prof_variant_is_fastest(const ProfNode *variant);

/* Returns (nullable) that child. */
const ProfNode *prof_kernel_fastest_variant(const ProfNode *kernel);

/* What to show for a node's name (transfer none): a variant's label, a kernel's demangled name, or
 * else the name itself. */
const char *prof_node_title(const ProfNode *node);

/* Returns (transfer full) a tree whose roots are the kernels that have a demangled name, for those
 * who know only a symbol. NULL if memory ran out. */
ProfTree *prof_kernel_titles_index(const ProfTree *tree);
