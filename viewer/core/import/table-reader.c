#include "core/import/table-reader.h"

#include <csv.h>
#include <glib/gi18n.h>

#define MOST_LINES_ABOVE_HEADER 100

typedef struct {
    const ProfTableLayout *layout;
    ProfRowFunc on_row; /* NULL while only the header is looked for */
    gpointer user_data;
    GPtrArray *row;
    guint line, row_line;
    GArray *places; /* of each column in a row, or -1; empty until the header */
    guint width;
    gboolean is_padded; /* the header has spaces after its separators, so the rows do */
    guint most_found;   /* of the required columns, in a row that lacked `missing` */
    const char *missing;
    GError *error;
} Reader;

static int place_of(const Reader *reader, const char *column, guint from)
{
    for (guint i = from; i < reader->row->len; i++) {
        g_autofree char *title = g_strstrip(g_strdup(reader->row->pdata[i]));
        if (g_ascii_strcasecmp(g_strdelimit(title, " ", '_'), column) == 0)
            return (int)i;
    }
    return -1;
}

static void try_as_header(Reader *reader)
{
    const ProfTableLayout *layout = reader->layout;
    const char *missing = NULL;
    guint found = 0;
    for (guint i = layout->required; i-- > 0;) {
        if (place_of(reader, layout->columns[i], 0) >= 0)
            found++;
        else
            missing = layout->columns[i];
    }
    if (found > reader->most_found) {
        reader->most_found = found;
        reader->missing = missing;
    }
    for (const char *const *column = layout->columns; !missing && *column; column++) {
        int place = place_of(reader, *column, 0);
        g_array_append_val(reader->places, place);
        if (place >= 0 && !reader->error && place_of(reader, *column, (guint)place + 1) >= 0)
            g_set_error(&reader->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                        _("there are two columns named “%s”"), *column);
    }
    reader->width = reader->row->len;
    reader->is_padded = !missing && *(char *)reader->row->pdata[reader->row->len - 1] == ' ';
}

static void hand_over(Reader *reader)
{
    guint filled = reader->row->len;
    for (; filled > 0; filled--) {
        const char *cell = reader->row->pdata[filled - 1];
        if (cell[strspn(cell, " \t")])
            break;
    }
    const char **cells = g_new0(const char *, reader->places->len);
    for (guint i = 0; i < reader->places->len; i++) {
        int place = g_array_index(reader->places, int, i);
        cells[i] = place >= 0 && (guint)place < filled ? reader->row->pdata[place] : "";
    }
    gboolean is_header = TRUE;
    for (guint i = 0; i < reader->layout->required; i++)
        is_header = is_header && g_ascii_strcasecmp(cells[i], reader->layout->columns[i]) == 0;

    if (filled > reader->width)
        g_set_error(&reader->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                    _("it has %u cells, but the header has %u"), filled, reader->width);
    else if (filled > 0 && !is_header)
        reader->on_row(cells, reader->user_data, &reader->error);
    g_free(cells);
}

static void on_cell(void *text, size_t length, void *data)
{
    g_ptr_array_add(((Reader *)data)->row, g_strndup(text ? text : "", length));
}

static void on_row_end(int terminator G_GNUC_UNUSED, void *data)
{
    Reader *reader = data;
    if (reader->error)
        return;
    if (reader->places->len == 0)
        try_as_header(reader);
    else if (reader->on_row)
        hand_over(reader);
    g_ptr_array_set_size(reader->row, 0);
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
    return !reader->error && (reader->on_row || (reader->places->len == 0 &&
                                                 reader->line <= MOST_LINES_ABOVE_HEADER));
}

static size_t measure_line(const char *text, size_t length)
{
    size_t end = 0;
    while (end < length && text[end] != '\n' && text[end] != '\r')
        end++;
    return MIN(end + 1 + (end + 1 < length && text[end] == '\r' && text[end + 1] == '\n'), length);
}

static void parse(Reader *reader, const char *text, size_t length, ProfJob *job, guint pass,
                  guint passes)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)reader->layout->separator);
    csv_set_blk_size(&parser, 1 << 20);
    reader->row = g_ptr_array_new_with_free_func(g_free);
    size_t done = 0;
    while (done < length && wants_more(reader)) {
        size_t size = measure_line(text + done, length - done);
        reader->line++;
        if (reader->row_line == 0 && text[done] != '\r' && text[done] != '\n')
            reader->row_line = reader->line;
        csv_set_space_func(&parser, reader->is_padded ? is_blank : is_never_space);
        csv_parse(&parser, text + done, size, on_cell, on_row_end, reader);
        done += size;
        if (!prof_job_report(job, pass * length + done, passes * length) && !reader->error)
            g_set_error_literal(&reader->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled"));
    }
    /* Only now, since a quotation mark inside a cell is harmless. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (wants_more(reader) && csv_fini(&parser, on_cell, on_row_end, reader) != 0)
        g_set_error_literal(&reader->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                            _("a quotation mark is never closed"));
    csv_free(&parser);
    g_ptr_array_unref(reader->row);
}

gboolean prof_table_find(ProfTableLayout *layout, const char *text, size_t length, GError **error)
{
    Reader best = {0};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        layout->separator = *separator;
        g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(int));
        Reader reader = {.layout = layout, .places = places};
        parse(&reader, text, length, NULL, 0, 1);
        g_clear_error(&reader.error);
        if (places->len > 0)
            return TRUE;
        best = reader.most_found > best.most_found ? reader : best;
    }
    if (best.most_found > 1)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _("it has no column “%s”"),
                    best.missing);
    else
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                    _("none of its first %d lines is a snapshot’s header"),
                    MOST_LINES_ABOVE_HEADER);
    return FALSE;
}

gboolean prof_table_read(const ProfTableLayout *layout, const char *text, size_t length,
                         ProfRowFunc on_row, gpointer user_data, ProfJob *job, guint pass,
                         guint passes, GError **error)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(int));
    Reader reader = {.layout = layout, .on_row = on_row, .user_data = user_data, .places = places};
    parse(&reader, text, length, job, pass, passes);
    if (reader.error)
        g_propagate_prefixed_error(error, reader.error, _("line %u: "), reader.row_line);
    return !reader.error;
}
