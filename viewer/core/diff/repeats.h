/* Loads one side of a diff from prof-cli's BASE or NEW argument, which may hold repeated runs. */
#pragma once

#include "core/diff/diff.h"

/* In a folder, each file is one run, unless the files are the ranks of one job; each subfolder is
 * one run too. Any other `source` is a single run. Warnings are added to `notices` (nullable)
 * (element-type utf8). */
gboolean prof_diff_add_source(ProfDiff *diff, ProfSide side, const char *source, GPtrArray *notices,
                              GError **error);
