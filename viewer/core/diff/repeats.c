#include "core/diff/repeats.h"

#include "core/load.h"
#include "core/refusal.h"
#include "core/source.h"

#include <glib/gi18n.h>

typedef struct {
    ProfDiff *diff;
    ProfSide side;
    GHashTable *ids; /* of the runs so far: a copy of one would make the noise look smaller */
    GPtrArray *notices;
} Adder;

static gboolean is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static gboolean add_run(const Adder *self, const char *source, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ProfSnapshot) snapshot =
        prof_source_add_paths(source, paths, error)
            ? prof_load_sources(paths, &(ProfLoading){.folds = TRUE, .notices = self->notices},
                                error)
            : NULL;
    if (!snapshot)
        return FALSE;
    g_autofree char *name = g_filename_display_name(source);
    if (!*snapshot->runs->id || g_hash_table_add(self->ids, g_strdup(snapshot->runs->id)))
        prof_diff_add_run(self->diff, self->side, snapshot);
    else if (self->notices)
        g_ptr_array_add(self->notices,
                        g_strdup_printf(_("“%s” repeats an earlier run, which counts once"), name));
    return TRUE;
}

/* Sets `*ranks` to how many different ones the files start with. It stops at a file with none. */
static gboolean count_ranks(const GPtrArray *files, guint *ranks, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(ProfSnapshot) snapshot =
            prof_load_one(files->pdata[i], &(ProfLoading){.folds = TRUE}, error);
        if (!snapshot)
            return FALSE;
        gboolean is_one_rank = snapshot->runs->rank >= 0;
        for (const ProfRun *run = snapshot->runs; run; run = run->next)
            is_one_rank = is_one_rank && run->rank == snapshot->runs->rank;
        if (!is_one_rank) {
            g_hash_table_remove_all(seen);
            break;
        }
        g_hash_table_add(seen, GINT_TO_POINTER(snapshot->runs->rank + 1));
    }
    *ranks = g_hash_table_size(seen);
    return TRUE;
}

gboolean prof_diff_add_source(ProfDiff *diff, ProfSide side, const char *source, GPtrArray *notices,
                              GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Adder self = {diff, side, ids, notices};
    g_autoptr(GPtrArray) files = prof_programs_list_files(source, prof_source_has_known_ending);
    g_autoptr(GPtrArray) folders = prof_programs_list_files(source, is_folder);
    guint ranks;
    if (!count_ranks(files, &ranks, error))
        return FALSE;
    g_autofree char *name = g_filename_display_name(source);
    if (ranks > 1 && (ranks < files->len || folders->len > 0))
        return prof_refuse(error,
                           _("“%s” has the ranks of more than one job. Put each job’s files in a "
                             "folder of their own inside it"),
                           name);
    if (ranks > 1 || files->len + folders->len == 0)
        return add_run(&self, source, error);
    g_ptr_array_extend_and_steal(files, g_steal_pointer(&folders));
    for (guint i = 0; i < files->len; i++)
        if (!add_run(&self, files->pdata[i], error))
            return FALSE;
    return TRUE;
}
