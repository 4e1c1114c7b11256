#include "core/layout/table-clipboard.h"

#include "core/base/out-of-memory.h"
#include "core/view/columns.h"
#include "snapshot/text/safe-text.h"

#include <math.h>

/* A leading apostrophe stops a spreadsheet from reading the name as a formula or as quoted text. */
static void write_name(FILE *out, const char *name)
{
    if (*name == '\'' || *name == '"' || prof_text_is_formula(name))
        fputc('\'', out);
    prof_text_write_printable(out, name);
}

static void write_title(FILE *out, ProfColumn column, const char *unit)
{
    fprintf(out, "\t%s", prof_column_title(column));
    if (prof_column_is_ratio(column))
        fputs(" (%)", out);
    else if (column != PROF_COLUMN_CALLS && column != PROF_COLUMN_SAMPLES &&
             column != PROF_COLUMN_THREADS && column != PROF_COLUMN_SLOWEST_RANK &&
             column != PROF_COLUMN_THROUGHPUT && *unit) {
        fputs(" (", out);
        prof_text_write_printable(out, unit);
        fputc(')', out);
    }
}

char *prof_table_rows_as_text(ProfViewNode *const *rows, guint count, uint32_t columns)
{
    char *text = NULL;
    size_t length;
    FILE *out = prof_abort_if_null(open_memstream(&text, &length));
    fputs(prof_column_title(PROF_COLUMN_NAME), out);
    for (ProfColumn column = PROF_COLUMN_NAME + 1; count > 0 && column < PROF_COLUMN_COUNT;
         column++)
        if (columns >> column & 1)
            write_title(out, column, prof_node_tree(rows[0]->node)->unit);
    for (guint i = 0; i < count; i++) {
        fputc('\n', out);
        write_name(out, rows[i]->title);
        for (ProfColumn column = PROF_COLUMN_NAME + 1; column < PROF_COLUMN_COUNT; column++) {
            if (!(columns >> column & 1))
                continue;
            double value = prof_column_value(rows[i]->node, column);
            value *= prof_column_is_ratio(column) ? 100 : 1;
            fputc('\t', out);
            /* The locale's decimal mark is the spreadsheet's too. */
            char number[32] = "";
            if (!isnan(value))
                snprintf(number, sizeof number, "%.15g",
                         fabs(value) < 1 ? value : round(value * 1000) / 1000);
            prof_avoid_three_decimals(number, sizeof number);
            fputs(number, out);
        }
    }
    fputc('\n', out);
    fclose(out);
    return prof_abort_if_null(text);
}
