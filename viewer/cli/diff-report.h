/* The words and tables of a diff, which the text and the Markdown both show. All of it is plain,
 * printable text. */
#pragma once

#include "core/diff/judge.h"

typedef struct {
    ProfVerdict verdict;
    char *heading;
    GStrv titles;    /* of the columns before the path */
    GPtrArray *rows; /* (element-type ProfDiffRow) */
} ProfDiffTable;

typedef struct {
    GStrv cells;
    char *path;
    char *old_path; /* (nullable) */
    const ProfChange *change;
} ProfDiffRow;

typedef struct {
    GPtrArray *notes;       /* (element-type utf8) what was compared, and how */
    GPtrArray *tables;      /* (element-type ProfDiffTable) */
    GPtrArray *conclusions; /* (element-type utf8) */
    char *outcome;          /* (nullable) "Passed: …" or "Failed: …", if there is a limit */
} ProfDiffReport;

/* `changes` is from prof_diff_judge(). */
ProfDiffReport *prof_diff_report_new(const ProfDiff *diff, const GPtrArray *changes);
void prof_diff_report_free(ProfDiffReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfDiffReport, prof_diff_report_free)

/* The words before a row's old path. */
static inline const char *prof_diff_row_relation(const ProfDiffRow *row)
{
    return row->change->has_moved ? "moved from" : "was";
}
