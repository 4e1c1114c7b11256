/* The formats of `prof-cli diff`. Each prints a judged diff and its changes on stdout. */
#pragma once

#include "core/diff/judge.h"

void prof_diff_print_text(const ProfDiff *diff, const GPtrArray *changes);

/* The text for a terminal: within its width, and with long tables cut. */
void prof_diff_print_fitted(const ProfDiff *diff, const GPtrArray *changes);

/* For a pull request's comment: the outcome comes first, and long tables are cut. */
void prof_diff_print_markdown(const ProfDiff *diff, const GPtrArray *changes);

/* docs/gate.md lists the members. */
void prof_diff_print_json(const ProfDiff *diff, const GPtrArray *changes);
