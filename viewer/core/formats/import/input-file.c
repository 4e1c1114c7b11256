#include "core/formats/import/input-file.h"

#include "core/base/input-errors.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <zlib.h>

#define PIECE_BYTES (256 << 10)
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct ProfInputFile {
    gzFile file;
    ProfJob *job;
    uint64_t size, unpacked;
    ProfPiece piece;
    gboolean has_given_first, is_cut_short;
    char buffer[PIECE_BYTES + 1];
};

static gboolean check_size(uint64_t size, GError **error)
{
    return size <= (uint64_t)PROF_MAX_IMPORT_MIB << 20 ||
           prof_set_invalid_data(error, _("it is larger than %d MiB"), PROF_MAX_IMPORT_MIB);
}

static gboolean read_piece(ProfInputFile *self, GError **error)
{
    int length = gzread(self->file, self->buffer, PIECE_BYTES), code;
    gzerror(self->file, &code);
    if (length < 0)
        return prof_set_invalid_data(
            error, "%s", code == Z_ERRNO ? g_strerror(errno) : _("it is gzipped, but damaged"));
    self->is_cut_short |= code == Z_BUF_ERROR;
    self->buffer[length] = '\0';
    self->piece = (ProfPiece){self->buffer, (size_t)length};
    return check_size(self->unpacked += (uint64_t)length, error);
}

ProfInputFile *prof_input_file_open(const char *path, ProfJob *job, GError **error)
{
    struct stat status;
    gzFile file = stat(path, &status) == 0 ? gzopen(path, "rbe") : NULL;
    if (!file) {
        prof_set_invalid_data(error, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(ProfInputFile) self = g_new0(ProfInputFile, 1);
    self->file = file;
    self->job = job;
    self->size = (uint64_t)status.st_size;
    if (!read_piece(self, error))
        return NULL;
    if (g_str_has_prefix(self->buffer, BYTE_ORDER_MARK)) {
        self->piece.bytes += strlen(BYTE_ORDER_MARK);
        self->piece.length -= strlen(BYTE_ORDER_MARK);
    }
    return g_steal_pointer(&self);
}

void prof_input_file_free(ProfInputFile *self)
{
    gzclose(self->file);
    g_free(self);
}

ProfPiece prof_input_file_peek(const ProfInputFile *self)
{
    return self->piece;
}

gboolean prof_input_file_next(ProfInputFile *self, ProfPiece *piece, GError **error)
{
    /* Reading is about two thirds of an import. */
    if (!prof_job_report(self->job, 2 * (uint64_t)gzoffset(self->file), 3 * MAX(self->size, 1)) &&
        g_cancellable_set_error_if_cancelled(prof_job_get_cancellable(self->job), error))
        return FALSE;
    if (self->has_given_first && !read_piece(self, error))
        return FALSE;
    self->has_given_first = TRUE;
    *piece = self->piece;
    return TRUE;
}

gboolean prof_input_file_is_gzipped(const ProfInputFile *self)
{
    return !gzdirect(self->file);
}

gboolean prof_input_file_is_cut_short(const ProfInputFile *self)
{
    return self->is_cut_short;
}

gboolean prof_input_file_check_size(const ProfInputFile *self, GError **error)
{
    return check_size(self->size, error);
}
