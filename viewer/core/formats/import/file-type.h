/* Tells other tools' files by their first bytes. */
#pragma once

#include "core/formats/import/input-file.h"

typedef enum {
    PROF_FILE_OTHER, /* perhaps a CSV snapshot */
    PROF_FILE_TRACE,
    PROF_FILE_FOLDED,
} ProfFileType;

/* Fails for a file that cannot be opened, and says what it is. */
gboolean prof_file_type_of(const ProfInputFile *file, const char *path, ProfFileType *type,
                           GError **error);
