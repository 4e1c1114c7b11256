/* Gives bytes to a reader of another tool's files, whatever type they seem to have. */
#pragma once

#include "core/formats/import/file-type.h"
#include "fuzz/fuzz.h"
#include "fuzz/uses.h"

#include <sys/mman.h>
#include <unistd.h>

typedef ProfSnapshot *(*ImportFunc)(ProfInputFile *file, ProfHistory *history, GPtrArray *notices,
                                    GError **error);

static inline void import_and_use(const uint8_t *data, size_t size, ImportFunc import)
{
    int fd = memfd_create("input", 0);
    g_assert_cmpint(write(fd, data, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfInputFile) file = prof_input_file_open(path, NULL, &error);
    if (file)
        prof_file_type_of(file, path, &(ProfFileType){0}, NULL);
    ProfSnapshot *snapshot = file ? import(file, history, notices, &error) : NULL;
    if (snapshot) {
        g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_new_saved(snapshot);
        use_everywhere(timed, history, size);
    } else {
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
    }
    close(fd);
}
