/* Short ways to ask what a snapshot or a CSV file holds. */
#pragma once

#include "core/discovery/programs.h"
#include "core/discovery/source-lookup.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/statistic.h"
#include "support/program.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfTree, prof_tree_unref)

/* By a path that starts with the track's label, such as "main/frame/solve". It must exist. */
const ProfNode *node_at(const ProfTree *tree, const char *path);

/* The inverted tree of a tree by path, with every row expanded. `paths` is nullable. */
ProfTree *invert_fully(const ProfTree *by_path, ProfPathTable *paths);

/* The whole tree as "main(a:2(b:1 c:0+))": names and counts, with + for an open call. It leaves out
 * tallies, and the zones of OpenCL calls that neither wait nor build. */
void assert_outline(const ProfTree *tree, const char *expected);

/* The same once tracks are merged, which sums each kernel's variants. Those are left out. */
void assert_merged_outline(const ProfSnapshot *snapshot, const char *expected);

/* Every loss as "2 cause: name", separated by "; ". */
void assert_losses(const ProfSnapshot *snapshot, const char *expected);

/* What holds for every series, whatever the writer was doing. */
void assert_consistent(const ProfSnapshot *snapshot);

/* The calls of every node of that name, or of all in an outline if it is NULL. */
uint64_t count_calls(const ProfTree *tree, const char *name);
uint64_t count_calls_now(const Program *program, const char *name);
uint64_t count_losses(const ProfSnapshot *snapshot, ProfLossCause cause);

/* In a format that needs no events. */
char *dup_as(const char *format, const ProfSnapshot *snapshot);

/* The rows after the header, each a GHashTable from column to cell. libcsv reads the file, in
 * strict mode, and every row must be as wide as the header. */
GPtrArray *csv_read(const char *path);

/* The cell in the first row of that name, which must exist. */
const char *csv_cell(const GPtrArray *rows, const char *name, const char *column);

/* Checks several cells of one row: "count=3 min=10 self=". */
void assert_cells(const GPtrArray *rows, const char *name, const char *expected);

/* The same for the first row of that kind, name and metric. */
void assert_series(const GPtrArray *rows, const char *kind, const char *name, const char *metric,
                   const char *expected);

/* Of calls or losses, so without the rows of other metrics than time. */
uint64_t csv_sum_of_counts(const GPtrArray *rows, const char *kind);
