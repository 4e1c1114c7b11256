/* Prints a diff for a terminal or a log. */
#include "cli/diff-formats.h"
#include "cli/diff-report.h"
#include "snapshot/output/wording.h"

#include <stdio.h>

#define GAP 2

static void print_lines(const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        puts(lines->pdata[i]);
}

static void widen(GArray *widths, GStrv cells)
{
    g_array_set_size(widths, MAX(widths->len, g_strv_length(cells)));
    for (guint i = 0; cells[i]; i++)
        g_array_index(widths, glong, i) =
            MAX(g_array_index(widths, glong, i), g_utf8_strlen(cells[i], -1));
}

static void print_cells(const GArray *widths, GStrv cells)
{
    for (guint i = 0; cells[i]; i++)
        printf("%*s%s", (int)(GAP + g_array_index(widths, glong, i) - g_utf8_strlen(cells[i], -1)),
               "", cells[i]);
}

static void print_table(const ProfDiffTable *table, const GArray *widths)
{
    printf("\n%s\n", table->heading);
    print_cells(widths, table->titles);
    puts("   path");
    for (guint i = 0; i < table->rows->len; i++) {
        const ProfDiffRow *row = table->rows->pdata[i];
        print_cells(widths, row->cells);
        printf("   %s", row->path);
        if (row->old_path)
            printf(" (%s %s)", prof_diff_row_relation(row), row->old_path);
        if (row->change->kind != PROF_KIND_ZONE)
            printf(" [%s]", prof_kind_name(row->change->kind));
        putchar('\n');
    }
}

void prof_diff_print_text(const ProfDiff *diff, const GPtrArray *changes)
{
    g_autoptr(ProfDiffReport) report = prof_diff_report_new(diff, changes);
    g_autoptr(GArray) widths = g_array_new(FALSE, TRUE, sizeof(glong));
    for (guint i = 0; i < report->tables->len; i++) {
        const ProfDiffTable *table = report->tables->pdata[i];
        widen(widths, table->titles);
        for (guint row = 0; row < table->rows->len; row++)
            widen(widths, ((ProfDiffRow *)table->rows->pdata[row])->cells);
    }
    print_lines(report->notes);
    for (guint i = 0; i < report->tables->len; i++)
        print_table(report->tables->pdata[i], widths);
    putchar('\n');
    print_lines(report->conclusions);
    if (report->outcome)
        puts(report->outcome);
}
