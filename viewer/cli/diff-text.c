/* Prints a diff for a terminal or a log. */
#include "cli/diff-formats.h"
#include "cli/diff-report.h"
#include "core/base/display-format.h"
#include "core/base/terminal.h"
#include "snapshot/output/wording.h"
#include "snapshot/report/page.h"
#include "snapshot/text/safe-text.h"

#include <stdio.h>
#include <unistd.h>

#define GAP 2
#define PATH_GAP 3
#define LEAST_PATH_WIDTH 24
#define LINES_FOR_TABLES 90
#define LINES_AROUND_ROWS 4 /* a gap, the heading, the titles, and what is left out */
#define LEAST_ROWS 3

typedef struct {
    GArray *widths; /* (element-type glong) of the cells; 0 for a column that is left out */
    size_t columns, path_width;
    guint most_rows; /* in each table */
} Layout;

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

static guint count_lines(const GPtrArray *tables, guint most_rows)
{
    guint lines = 0;
    for (guint i = 0; i < tables->len; i++) {
        const GPtrArray *rows = ((ProfDiffTable *)tables->pdata[i])->rows;
        lines += LINES_AROUND_ROWS;
        for (guint row = 0; row < MIN(rows->len, most_rows); row++)
            lines += ((ProfDiffRow *)rows->pdata[row])->old_path ? 2 : 1;
    }
    return lines;
}

/* Small tables are shown whole, and the large ones share the rest equally. */
static guint choose_most_rows(const GPtrArray *tables)
{
    guint most = LEAST_ROWS;
    while (most < LINES_FOR_TABLES && count_lines(tables, most + 1) <= LINES_FOR_TABLES)
        most++;
    return most;
}

/* The percentiles go first, and then one side's figure, which follows from the others. */
static void fit_columns(Layout *layout, const ProfDiffTable *table)
{
    GStrv titles = table->titles;
    const char *spare = table->verdict == PROF_VERDICT_GONE ? "new " : "base ";
    glong *widths = (glong *)layout->widths->data, room = (glong)layout->columns - PATH_GAP;
    for (guint i = 0; titles[i]; i++)
        room -= GAP + widths[i];
    for (guint i = g_strv_length(titles); i-- > 0 && room < LEAST_PATH_WIDTH;) {
        if (g_str_equal(titles[i], "p50") || g_str_equal(titles[i], "p99") ||
            g_str_has_prefix(titles[i], spare)) {
            room += GAP + widths[i];
            widths[i] = 0;
        }
    }
    layout->path_width = (size_t)MAX(room, LEAST_PATH_WIDTH / 2);
}

static void print_cells(const GArray *widths, GStrv cells)
{
    for (guint i = 0; cells[i]; i++)
        if (g_array_index(widths, glong, i) > 0)
            printf("%*s%s",
                   (int)(GAP + g_array_index(widths, glong, i) - g_utf8_strlen(cells[i], -1)), "",
                   cells[i]);
    printf("%*s", PATH_GAP, "");
}

/* The innermost names say the most, so the outer ones go first. */
static char *dup_fitted_path(const char *path, size_t width)
{
    const char *start = path;
    for (const char *at = path; *at && prof_text_width(start) + (start > path) > width; at++) {
        if (*at == '/')
            start = at;
        at += *at == '\\' && at[1];
    }
    g_autofree char *inner = g_strconcat(start > path ? "…" : "", start, NULL);
    return prof_dup_shortened(inner, width);
}

/* An old path that does not fit beside the new one has a line of its own. */
static void print_path(const ProfDiffRow *row, const Layout *layout)
{
    size_t width = layout->path_width;
    g_autofree char *kind = row->change->kind == PROF_KIND_ZONE
                                ? g_strdup("")
                                : g_strdup_printf(" [%s]", prof_kind_name(row->change->kind));
    g_autofree char *old =
        row->old_path ? g_strdup_printf(" (%s %s)", prof_diff_row_relation(row), row->old_path)
                      : g_strdup("");
    gboolean fits = prof_text_width(row->path) + prof_text_width(old) + strlen(kind) <= width;
    g_autofree char *path = dup_fitted_path(row->path, width - MIN(strlen(kind), width / 2));
    printf("%s%s%s\n", path, fits ? old : "", kind);
    if (*old && !fits) {
        g_autofree char *shortened =
            prof_dup_shortened(old, MAX(layout->columns, width) - PATH_GAP);
        printf("%*s%s\n", PATH_GAP, "", shortened);
    }
}

static void print_table(const ProfDiffTable *table, const Layout *layout)
{
    printf("\n%s\n", table->heading);
    print_cells(layout->widths, table->titles);
    puts("path");
    for (guint i = 0; i < MIN(table->rows->len, layout->most_rows); i++) {
        const ProfDiffRow *row = table->rows->pdata[i];
        print_cells(layout->widths, row->cells);
        print_path(row, layout);
    }
    if (table->rows->len > layout->most_rows)
        printf("  %s more; --all shows them\n",
               prof_page_format_count(table->rows->len - layout->most_rows).text);
}

/* `columns` is 0 for no limit on the width or the length. */
static void print_within(const ProfDiff *diff, const GPtrArray *changes, unsigned columns)
{
    g_autoptr(ProfDiffReport) report = prof_diff_report_new(diff, changes);
    g_autoptr(GArray) widths = g_array_new(FALSE, TRUE, sizeof(glong));
    Layout layout = {widths, columns, SIZE_MAX,
                     columns > 0 ? choose_most_rows(report->tables) : G_MAXUINT};
    for (guint i = 0; i < report->tables->len; i++) {
        const ProfDiffTable *table = report->tables->pdata[i];
        widen(widths, table->titles);
        for (guint row = 0; row < MIN(table->rows->len, layout.most_rows); row++)
            widen(widths, ((ProfDiffRow *)table->rows->pdata[row])->cells);
    }
    print_lines(report->notes);
    for (guint i = 0; i < report->tables->len; i++) {
        const ProfDiffTable *table = report->tables->pdata[i];
        layout.widths = g_array_copy(widths);
        if (columns > 0)
            fit_columns(&layout, table);
        print_table(table, &layout);
        g_array_unref(layout.widths);
    }
    putchar('\n');
    print_lines(report->conclusions);
    if (report->outcome)
        puts(report->outcome);
}

void prof_diff_print_text(const ProfDiff *diff, const GPtrArray *changes)
{
    print_within(diff, changes, 0);
}

void prof_diff_print_fitted(const ProfDiff *diff, const GPtrArray *changes)
{
    print_within(diff, changes, prof_terminal_size(STDOUT_FILENO).columns);
}
