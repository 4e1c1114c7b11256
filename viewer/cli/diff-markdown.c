/* Prints a diff as the Markdown of GitHub and GitLab. */
#include "cli/diff-formats.h"
#include "cli/diff-report.h"
#include "core/base/display-format.h"
#include "core/base/out-of-memory.h"
#include "snapshot/output/wording.h"

#include <stdio.h>

#define MAX_ROWS 20 /* in each table */
#define MAX_NAME_WIDTH 160
#define MAX_BYTES 60000 /* GitHub refuses a comment of over 65,536 characters */

/* As character references, which no dialect reads as markup or as the end of a cell. */
static void print_escaped(FILE *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        gboolean is_inside_word =
            *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*_[]<>&|~#@$", *at) && !is_inside_word)
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
}

/* As code, where a name cannot become a link or mention somebody. */
static void print_name(FILE *out, const char *whole)
{
    g_autofree char *name = prof_dup_shortened(whole, MAX_NAME_WIDTH);
    if (*name && !strpbrk(name, "`|")) {
        fprintf(out, "`%s`", name);
        return;
    }
    fputs("<code>", out);
    print_escaped(out, name);
    fputs("</code>", out);
}

static void print_paragraph(FILE *out, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++) {
        print_escaped(out, lines->pdata[i]);
        fputc(i + 1 < lines->len ? ' ' : '\n', out);
    }
}

static void print_cells(FILE *out, GStrv cells)
{
    for (GStrv cell = cells; *cell; cell++)
        fprintf(out, " | %s", *cell);
    fputs(" |\n", out);
}

static void print_row(FILE *out, const ProfDiffRow *row)
{
    fputs("| ", out);
    print_name(out, row->path);
    if (row->old_path) {
        fprintf(out, " (%s ", prof_diff_row_relation(row));
        print_name(out, row->old_path);
        fputc(')', out);
    }
    if (row->change->kind != PROF_KIND_ZONE)
        fprintf(out, " (%s)", prof_kind_name(row->change->kind));
    print_cells(out, row->cells);
}

static void print_table(FILE *out, const ProfDiffTable *table, guint most)
{
    gboolean is_folded =
        table->verdict == PROF_VERDICT_INCONCLUSIVE || table->verdict > PROF_VERDICT_FELL;
    if (is_folded)
        fprintf(out, "\n<details><summary>%s (%u)</summary>\n\n", table->heading, table->rows->len);
    else
        fprintf(out, "\n### %s\n\n", table->heading);
    fputs("| path", out);
    print_cells(out, table->titles);
    fputs("|:--|", out);
    for (GStrv title = table->titles; *title; title++)
        fputs("--:|", out);
    fputc('\n', out);
    for (guint i = 0; i < MIN(table->rows->len, most); i++)
        print_row(out, table->rows->pdata[i]);
    if (table->rows->len > most)
        fprintf(out, "\nAnd %u more, which `-f text` lists.\n", table->rows->len - most);
    if (is_folded)
        fputs("\n</details>\n", out);
}

static char *dup_comment(const ProfDiffReport *report, guint most_rows)
{
    char *text = NULL;
    size_t length;
    FILE *out = prof_abort_if_null(open_memstream(&text, &length));
    if (report->outcome)
        fprintf(out, "**%s**\n\n", report->outcome);
    print_paragraph(out, report->conclusions);
    for (guint i = 0; i < report->tables->len; i++)
        print_table(out, report->tables->pdata[i], most_rows);
    fputc('\n', out);
    print_paragraph(out, report->notes);
    prof_abort_if_false(!(ferror(out) | fclose(out)));
    return prof_abort_if_null(text);
}

void prof_diff_print_markdown(const ProfDiff *diff, const GPtrArray *changes)
{
    g_autoptr(ProfDiffReport) report = prof_diff_report_new(diff, changes);
    for (guint rows = MAX_ROWS;; rows /= 2) {
        g_autofree char *comment = dup_comment(report, rows);
        if (rows == 1 || strlen(comment) <= MAX_BYTES) {
            fputs(comment, stdout);
            return;
        }
    }
}
