/* Orders the rows of one table of a report, and chooses those to show. */
#pragma once

#include "snapshot/report/options.h"

typedef struct ProfRow {
    const ProfNode *node;
    struct ProfRow *parent; /* (nullable) */
    double key;             /* the larger, the sooner it is listed, if rows are sorted */
    double urgency;         /* the larger, the sooner it is chosen */
    unsigned place;         /* among its siblings, in the order of first calls */
    unsigned depth;         /* 0 for a child of the root */
    bool is_wanted, is_shown;
    bool is_skipped; /* a function that only leads to another; its callees take its place */
} ProfRow;

typedef struct {
    const ProfNode *root;
    bool is_of_counters;
    ProfRow *all; /* in the order of their lines */
    size_t count, shown_count;
    size_t least_lines; /* for the first choice, with the rows above it */
} ProfRows;

#define PROF_FOR_EACH_SHOWN_ROW(row, rows)                                                 \
    for (const ProfRow *(row) = (rows)->all; (row) < (rows)->all + (rows)->count; (row)++) \
        if ((row)->is_shown)

/* Lists either the root's counters, or all else. Returns false if memory ran out. */
bool prof_rows_list(ProfRows *rows, const ProfNode *root, bool is_of_counters,
                    const ProfReportOptions *options);
void prof_rows_clear(ProfRows *rows);

/* Shows the wanted rows with the most urgency, and those above them, in at most `lines` lines. The
 * first is shown even if it needs more. Returns false if memory ran out. */
bool prof_rows_choose(ProfRows *rows, const ProfReportOptions *options, size_t lines);

/* The share of the root's time that is in the rows left out, and that of its sampled time. Each is
 * NaN if no such row is left out. */
double prof_rows_hidden_share(const ProfRows *rows);
double prof_rows_hidden_samples(const ProfRows *rows);
