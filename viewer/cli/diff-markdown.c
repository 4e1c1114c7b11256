/* Prints a diff as the Markdown of GitHub and GitLab. */
#include "cli/diff-formats.h"
#include "cli/diff-report.h"
#include "snapshot/output/wording.h"

#include <stdio.h>

#define MAX_ROWS 20 /* in each table, since a comment's length is limited */

/* As character references, which no dialect reads as markup or as the end of a cell. */
static void print_escaped(const char *text)
{
    for (const char *at = text; *at; at++) {
        gboolean is_inside_word =
            *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*_[]<>&|~#@$", *at) && !is_inside_word)
            printf("&#%d;", *at);
        else
            putchar(*at);
    }
}

/* As code, where a name cannot become a link or mention somebody. */
static void print_name(const char *name)
{
    if (*name && !strpbrk(name, "`|")) {
        printf("`%s`", name);
        return;
    }
    fputs("<code>", stdout);
    print_escaped(name);
    fputs("</code>", stdout);
}

static void print_paragraph(const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++) {
        print_escaped(lines->pdata[i]);
        putchar(i + 1 < lines->len ? ' ' : '\n');
    }
}

static void print_cells(GStrv cells)
{
    for (GStrv cell = cells; *cell; cell++)
        printf(" | %s", *cell);
    puts(" |");
}

static void print_row(const ProfDiffRow *row)
{
    fputs("| ", stdout);
    print_name(row->path);
    if (row->old_path) {
        printf(" (%s ", prof_diff_row_relation(row));
        print_name(row->old_path);
        putchar(')');
    }
    if (row->change->kind != PROF_KIND_ZONE)
        printf(" (%s)", prof_kind_name(row->change->kind));
    print_cells(row->cells);
}

static void print_table(const ProfDiffTable *table)
{
    gboolean is_folded =
        table->verdict == PROF_VERDICT_INCONCLUSIVE || table->verdict > PROF_VERDICT_FELL;
    if (is_folded)
        printf("\n<details><summary>%s (%u)</summary>\n\n", table->heading, table->rows->len);
    else
        printf("\n### %s\n\n", table->heading);
    fputs("| path", stdout);
    print_cells(table->titles);
    fputs("|:--|", stdout);
    for (GStrv title = table->titles; *title; title++)
        fputs("--:|", stdout);
    putchar('\n');
    for (guint i = 0; i < MIN(table->rows->len, MAX_ROWS); i++)
        print_row(table->rows->pdata[i]);
    if (table->rows->len > MAX_ROWS)
        printf("\nAnd %u more, which `-f text` lists.\n", table->rows->len - MAX_ROWS);
    if (is_folded)
        puts("\n</details>");
}

void prof_diff_print_markdown(const ProfDiff *diff, const GPtrArray *changes)
{
    g_autoptr(ProfDiffReport) report = prof_diff_report_new(diff, changes);
    if (report->outcome)
        printf("**%s**\n\n", report->outcome);
    print_paragraph(report->conclusions);
    for (guint i = 0; i < report->tables->len; i++)
        print_table(report->tables->pdata[i]);
    putchar('\n');
    print_paragraph(report->notes);
}
