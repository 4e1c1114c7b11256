#include "core/import/sheet.h"

#include "core/refusal.h"

#include <csv.h>
#include <glib/gi18n.h>

#define MOST_LINES_ABOVE_HEADER 100
#define MOST_CELLS 16384 /* as in a spreadsheet */

typedef struct {
    const ProfSheet *table;
    ProfRowFunc on_row; /* NULL while only the header is looked for */
    gpointer user_data;
    guint line, row_line;
    GError *error;

    /* The row so far: its cells, each with a NUL, and where they start. */
    GString *text;
    guint *starts;
    guint count, filled;

    gboolean has_header;
    guint places[PROF_SHEET_MOST_COLUMNS]; /* of each column in a row, or past any row's end */
    guint width;
    uint64_t present;
    gboolean is_padded; /* the header has spaces after its separators, so the rows do */
} Reader;

static const char *cell_at(const Reader *reader, guint place)
{
    return place < MIN(reader->count, MOST_CELLS) ? reader->text->str + reader->starts[place] : "";
}

static int column_named(const ProfSheet *table, const char *cell)
{
    g_autofree char *title = g_strdelimit(g_strstrip(g_strdup(cell)), " -", '_');
    for (int column = 0; table->columns[column]; column++)
        if (g_ascii_strcasecmp(title, table->columns[column]) == 0)
            return column;
    return -1;
}

static void try_as_header(Reader *reader)
{
    const ProfSheet *table = reader->table;
    uint64_t present = 0;
    const char *twice = NULL;
    memset(reader->places, 0xFF, sizeof reader->places);
    for (guint place = 0; place < MIN(reader->filled, MOST_CELLS); place++) {
        int column = column_named(table, cell_at(reader, place));
        if (column < 0)
            continue;
        twice = present >> column & 1 ? table->columns[column] : twice;
        present |= UINT64_C(1) << column;
        reader->places[column] = place;
    }
    reader->has_header = present & table->keys && present & table->figures;
    if (reader->has_header || __builtin_popcountll(present) > __builtin_popcountll(reader->present))
        reader->present = present;
    if (!reader->has_header)
        return;
    reader->width = reader->count;
    reader->is_padded = *cell_at(reader, reader->count - 1) == ' ';
    if (twice)
        prof_refuse(&reader->error, _("there are two columns named “%s”"), twice);
}

/* As where two files have been joined. */
static gboolean repeats_header(const Reader *reader, const char *const *cells)
{
    const ProfSheet *table = reader->table;
    guint first = (guint)__builtin_ctzll(reader->present & table->figures);
    return g_ascii_isalpha(*cells[first]) && column_named(table, cells[first]) == (int)first;
}

static void hand_over(Reader *reader)
{
    const char *cells[PROF_SHEET_MOST_COLUMNS] = {0};
    for (guint column = 0; reader->table->columns[column]; column++)
        cells[column] = cell_at(reader, reader->places[column]);
    if (reader->filled > reader->width)
        prof_refuse(&reader->error, _("it has %u cells, but the header has %u"), reader->filled,
                    reader->width);
    else if (reader->filled > 0 && !repeats_header(reader, cells))
        reader->on_row(cells, reader->row_line, reader->user_data, &reader->error);
}

static void on_cell(void *text, size_t length, void *data)
{
    Reader *reader = data;
    if (reader->count < MOST_CELLS) {
        reader->starts[reader->count] = (guint)reader->text->len;
        g_string_append_len(reader->text, text, (gssize)length + 1);
    }
    reader->count++;
    if (length > 0 && (*(char *)text > ' ' || strspn(text, " \t") < length))
        reader->filled = reader->count;
}

static void on_row_end(int terminator G_GNUC_UNUSED, void *data)
{
    Reader *reader = data;
    if (reader->error)
        return;
    if (!reader->has_header)
        try_as_header(reader);
    else if (reader->on_row)
        hand_over(reader);
    g_string_truncate(reader->text, 0);
    reader->count = reader->filled = 0;
    if (!reader->error)
        reader->row_line = 0;
}

/* A name may begin or end with one. */
static int is_never_space(unsigned char byte G_GNUC_UNUSED)
{
    return FALSE;
}

static int is_blank(unsigned char byte)
{
    return byte == ' ';
}

static gboolean wants_more(const Reader *reader)
{
    return !reader->error &&
           (reader->on_row || (!reader->has_header && reader->line <= MOST_LINES_ABOVE_HEADER));
}

static size_t measure_line(const char *text)
{
    size_t end = strcspn(text, "\r\n");
    return end + (text[end] != '\0') + (text[end] == '\r' && text[end + 1] == '\n');
}

static void parse(Reader *reader, ProfJob *job)
{
    const ProfSheet *table = reader->table;
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_blk_size(&parser, MAX(table->length / 16, 4096));
    reader->text = g_string_new(NULL);
    reader->starts = g_new(guint, MOST_CELLS);
    for (const char *line = table->text; *line && wants_more(reader);) {
        size_t size = measure_line(line);
        reader->line++;
        if (reader->row_line == 0 && *line != '\r' && *line != '\n')
            reader->row_line = reader->line;
        csv_set_space_func(&parser, reader->is_padded ? is_blank : is_never_space);
        csv_parse(&parser, line, size, on_cell, on_row_end, reader);
        line += size;
        if (!prof_job_report(job, (uint64_t)(line - table->text), table->length) && !reader->error)
            g_set_error_literal(&reader->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled"));
    }
    /* Only now, since a quotation mark inside a cell is harmless. */
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (wants_more(reader) && csv_fini(&parser, on_cell, on_row_end, reader) != 0)
        prof_refuse(&reader->error, _("a quotation mark is never closed"));
    csv_free(&parser);
    g_string_free(reader->text, TRUE);
    g_free(reader->starts);
}

gboolean prof_sheet_find(ProfSheet *table)
{
    table->present = 0;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        table->separator = *separator;
        Reader reader = {.table = table};
        parse(&reader, NULL);
        g_clear_error(&reader.error);
        if (reader.has_header ||
            __builtin_popcountll(reader.present) > __builtin_popcountll(table->present))
            table->present = reader.present;
        if (reader.has_header)
            return TRUE;
    }
    return FALSE;
}

gboolean prof_sheet_read(const ProfSheet *table, ProfRowFunc on_row, gpointer user_data,
                         ProfJob *job, GError **error)
{
    Reader reader = {.table = table, .on_row = on_row, .user_data = user_data};
    parse(&reader, job);
    if (reader.error)
        g_propagate_prefixed_error(error, reader.error, _("line %u: "), reader.row_line);
    return !reader.error;
}
