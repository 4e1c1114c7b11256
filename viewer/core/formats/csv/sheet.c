#include "core/formats/csv/sheet.h"

#include "core/base/input-errors.h"

#include <csv.h>
#include <glib/gi18n.h>

#define USUAL_LINES_ABOVE_HEADER 100
#define MAX_CELLS 16384 /* as in a spreadsheet */

typedef struct {
    ProfSheet table;
    ProfRowFunc on_row; /* NULL while searching for the header */
    guint last_line;    /* where the search for the header gives up */
    gpointer user_data;
    guint line, row_line;
    GError *error;

    /* The row so far: its cells, each with a NUL, and where they start. */
    GString *text;
    guint *starts;
    guint count, filled;

    gboolean is_at_end;
} Reader;

static const char *cell_at(const Reader *reader, guint position)
{
    return position < MIN(reader->count, MAX_CELLS) ? reader->text->str + reader->starts[position]
                                                    : "";
}

static int column_named(const ProfSheet *table, const char *cell)
{
    g_autofree char *title =
        g_strdelimit(g_strstrip(g_strdelimit(g_strdup(cell), ";", ' ')), " -", '_');
    for (int column = 0; table->columns[column]; column++)
        if (g_ascii_strcasecmp(title, table->columns[column]) == 0)
            return column;
    return -1;
}

static gboolean starts_with_digit(const char *cell)
{
    return g_ascii_isdigit(cell[strspn(cell, " ")]);
}

static void try_as_header(Reader *reader)
{
    ProfSheet *table = &reader->table;
    guint count = MIN(reader->filled, MAX_CELLS), numbers = 0;
    for (guint position = 0; position < count; position++)
        numbers += starts_with_digit(cell_at(reader, position));
    if (count < 2 || 4 * numbers > count)
        return;
    uint64_t present = 0;
    const char *twice = NULL;
    memset(table->positions, 0xFF, sizeof table->positions);
    for (guint position = 0; position < count; position++) {
        int column = column_named(table, cell_at(reader, position));
        if (column < 0)
            continue;
        twice = present >> column & 1 ? table->columns[column] : twice;
        present |= UINT64_C(1) << column;
        table->positions[column] = position;
    }
    gboolean is_header = present & table->keys && present & table->figures;
    if (is_header || __builtin_popcountll(present) > __builtin_popcountll(table->present))
        table->present = present;
    if (!is_header)
        return;
    const char *last = cell_at(reader, reader->count - 1);
    table->header_line = reader->row_line;
    table->width = reader->count;
    table->is_padded = *last == ' ';
    table->has_stray_semicolons = g_str_has_suffix(last, ";");
    table->named_twice = twice;
}

/* A sort can put the header anywhere, and joining files repeats it. */
static gboolean is_data_row(const Reader *reader, const char *const *cells)
{
    const ProfSheet *table = &reader->table;
    guint first = (guint)__builtin_ctzll(table->present & table->figures);
    if (reader->row_line < table->header_line)
        return reader->count >= table->width && starts_with_digit(cells[first]);
    return reader->row_line > table->header_line && reader->filled > 0 &&
           !(g_ascii_isalpha(*cells[first]) && column_named(table, cells[first]) == (int)first);
}

static void emit_row(Reader *reader)
{
    const ProfSheet *table = &reader->table;
    GString *text = reader->text;
    for (size_t end = text->len - 1;
         table->has_stray_semicolons && end > 0 && text->str[end - 1] == ';';)
        text->str[--end] = '\0';
    const char *cells[PROF_SHEET_MAX_COLUMNS] = {0};
    ProfSheetRow row = {cells, reader->row_line, 0,
                        MAX(reader->filled, table->width) - table->width, reader->is_at_end};
    for (guint column = 0; table->columns[column]; column++) {
        cells[column] = cell_at(reader, table->positions[column]);
        row.absent |= table->present & (uint64_t)(table->positions[column] >= reader->count)
                                           << column;
    }
    if (is_data_row(reader, cells))
        reader->on_row(&row, reader->user_data, &reader->error);
}

static void on_cell(void *text, size_t length, void *data)
{
    Reader *reader = data;
    if (reader->count < MAX_CELLS) {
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
    if (reader->on_row)
        emit_row(reader);
    else if (!reader->table.header_line)
        try_as_header(reader);
    g_string_truncate(reader->text, 0);
    reader->count = reader->filled = 0;
    if (!reader->error)
        reader->row_line = 0;
}

/* Stops libcsv from trimming cells, since a name may begin or end with a space. */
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
           (reader->on_row || (!reader->table.header_line && reader->line <= reader->last_line));
}

static size_t measure_line(const char *text)
{
    size_t end = strcspn(text, "\r\n");
    return end + (text[end] != '\0') + (text[end] == '\r' && text[end + 1] == '\n');
}

static void parse(Reader *reader, ProfJob *job)
{
    const ProfSheet *table = &reader->table;
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_blk_size(&parser, MAX(table->length / 16, 4096));
    reader->text = g_string_new(NULL);
    reader->starts = g_new(guint, MAX_CELLS);
    for (const char *line = table->text; *line && wants_more(reader);) {
        size_t size = measure_line(line);
        reader->line++;
        if (reader->row_line == 0 && *line != '\r' && *line != '\n')
            reader->row_line = reader->line;
        csv_set_space_func(&parser, table->is_padded ? is_blank : is_never_space);
        csv_parse(&parser, line, size, on_cell, on_row_end, reader);
        line += size;
        if (!prof_job_report(job, (uint64_t)(line - table->text), table->length) && !reader->error)
            g_set_error_literal(&reader->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled"));
    }
    reader->is_at_end = TRUE;
    /* Strict only at the end, to catch an unclosed quotation mark: one inside a cell is
     * harmless. */
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (wants_more(reader) && csv_fini(&parser, on_cell, on_row_end, reader) != 0)
        prof_set_invalid_data(&reader->error, _("a quotation mark is never closed"));
    csv_free(&parser);
    g_string_free(reader->text, TRUE);
    g_free(reader->starts);
}

gboolean prof_sheet_find(ProfSheet *table)
{
    static const char separators[] = ",;\t|";
    const size_t count = sizeof separators - 1;
    for (size_t attempt = 0; attempt < 2 * count && !table->header_line; attempt++) {
        Reader reader = {.table = *table,
                         .last_line = attempt < count ? USUAL_LINES_ABOVE_HEADER : G_MAXUINT};
        reader.table.separator = separators[attempt % count];
        parse(&reader, NULL);
        g_clear_error(&reader.error);
        *table = reader.table;
    }
    return table->header_line > 0;
}

gboolean prof_sheet_read(const ProfSheet *table, ProfRowFunc on_row, gpointer user_data,
                         ProfJob *job, GError **error)
{
    if (table->named_twice)
        return prof_set_invalid_data(error, _("there are two columns named “%s”"),
                                     table->named_twice);
    Reader reader = {.table = *table, .on_row = on_row, .user_data = user_data};
    parse(&reader, job);
    if (reader.error)
        g_propagate_prefixed_error(error, reader.error, _("line %u: "), reader.row_line);
    return !reader.error;
}
