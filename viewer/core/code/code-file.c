#include "core/code/code-file.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#define TAB_COLUMNS 4

static void set_from_errno(GError **error)
{
    int cause = errno;
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(cause), g_strerror(cause));
}

FILE *prof_open_regular_file(const char *path, goffset *size, guint64 *modified_at, GError **error)
{
    struct stat status;
    int failed = stat(path, &status);
    if (!failed && !S_ISREG(status.st_mode)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                            _("It is not a regular file"));
        return NULL;
    }
    int fd = failed ? -1 : open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        set_from_errno(error);
        return NULL;
    }
    *size = status.st_size;
    *modified_at =
        (guint64)MAX(status.st_mtim.tv_sec, 0) * 1000000000 + (guint64)status.st_mtim.tv_nsec;
    return prof_abort_if_null(fdopen(fd, "r"));
}

static char *dup_shown_line(const char *bytes, size_t length)
{
    length -= length > 0 && bytes[length - 1] == '\r';
    g_autofree char *valid =
        g_utf8_make_valid(bytes, (gssize)MIN(length, (size_t)4 * PROF_MAX_CODE_COLUMNS + 4));
    GString *line = g_string_new(NULL);
    const char *at = valid;
    for (guint column = 0; *at && column < PROF_MAX_CODE_COLUMNS; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        GUnicodeType type = g_unichar_type(character);
        gboolean is_blank = type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
                            type == G_UNICODE_PARAGRAPH_SEPARATOR;
        do
            g_string_append_unichar(line, is_blank ? ' ' : character);
        while (++column % TAB_COLUMNS != 0 && character == '\t');
    }
    return g_string_free(g_string_append(line, *at ? "…" : ""), FALSE);
}

static GStrv split_lines(const char *text, size_t size, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t at = 0, length; at < size; at += length + 1) {
        if (lines->len == PROF_MAX_CODE_LINES) {
            prof_set_invalid_data(error, _("It has more than %d lines"), PROF_MAX_CODE_LINES);
            return NULL;
        }
        length = strcspn(text + at, "\n");
        g_ptr_array_add(lines, dup_shown_line(text + at, length));
    }
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_steal(lines, NULL);
}

/* It reads only as much as the size says: the files in /proc have none, and some never end. */
static GStrv read_lines(FILE *in, goffset size, GError **error)
{
    if (size > PROF_MAX_CODE_BYTES) {
        prof_set_invalid_data(error, _("It is larger than %d MiB"), PROF_MAX_CODE_BYTES >> 20);
        return NULL;
    }
    g_autofree char *text = g_malloc0((size_t)size + 1);
    size_t length = fread(text, 1, (size_t)size, in);
    if (ferror(in))
        set_from_errno(error);
    else if (strlen(text) < length)
        prof_set_invalid_data(error, _("It is not text"));
    else
        return split_lines(text, length, error);
    return NULL;
}

ProfCodeFile *prof_code_file_read(const char *path, GError **error)
{
    ProfCodeFile file;
    goffset size;
    FILE *in = prof_open_regular_file(path, &size, &file.modified_at, error);
    if (!in)
        return NULL;
    file.lines = read_lines(in, size, error);
    fclose(in);
    return file.lines ? g_memdup2(&file, sizeof file) : NULL;
}

void prof_code_file_free(ProfCodeFile *file)
{
    g_strfreev(file->lines);
    g_free(file);
}
