#include "core/diff/repeats.h"

#include "core/base/input-errors.h"
#include "core/discovery/source-lookup.h"
#include "core/formats/load.h"

typedef struct {
    ProfDiff *diff;
    ProfSide side;
    GPtrArray *notices;
} SideLoader;

static gboolean has_recordings(const char *folder)
{
    g_autoptr(GPtrArray) files = prof_programs_list_files(folder, prof_lookup_has_known_ending);
    return files->len > 0;
}

static gboolean add_run(const SideLoader *self, const char *source, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ProfSnapshot) snapshot =
        prof_lookup_add_paths(source, paths, error)
            ? prof_load_sources(
                  paths, &(ProfLoadOptions){.merges_runs = TRUE, .notices = self->notices}, error)
            : NULL;
    if (!snapshot)
        return FALSE;
    g_autofree char *name = g_filename_display_name(source);
    if (snapshot->tracks->node_count == 0)
        return prof_set_invalid_data(error, "“%s” recorded nothing, so it cannot count as a run",
                                     name);
    /* A copy of a run would make the noise look smaller. */
    guint sides = GPOINTER_TO_UINT(g_hash_table_lookup(self->diff->ids, snapshot->runs->id));
    if (!*snapshot->runs->id || !(sides & 1U << self->side))
        prof_diff_add_run(self->diff, self->side, snapshot);
    else if (self->notices)
        g_ptr_array_add(self->notices,
                        g_strdup_printf("“%s” repeats an earlier run, which counts once", name));
    return TRUE;
}

/* Counts the different MPI ranks and runs among the files, by each file's first run. `*ranks` is 0
 * if any file is not of exactly one rank. */
static gboolean count_ranks(const GPtrArray *files, guint *ranks, guint *runs, GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(ProfSnapshot) snapshot =
            prof_load_one(files->pdata[i], &(ProfLoadOptions){.merges_runs = TRUE}, error);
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
        g_hash_table_add(ids, g_strdup(*snapshot->runs->id ? snapshot->runs->id : files->pdata[i]));
    }
    *runs = g_hash_table_size(ids);
    *ranks = g_hash_table_size(seen);
    return TRUE;
}

gboolean prof_diff_add_source(ProfDiff *diff, ProfSide side, const char *source, GPtrArray *notices,
                              GError **error)
{
    SideLoader self = {diff, side, notices};
    g_autoptr(GPtrArray) files = prof_programs_list_files(source, prof_lookup_has_known_ending);
    g_autoptr(GPtrArray) folders = prof_programs_list_files(source, has_recordings);
    guint ranks, runs;
    if (!count_ranks(files, &ranks, &runs, error))
        return FALSE;
    g_autofree char *name = g_filename_display_name(source);
    if (ranks > 1 && (ranks < runs || folders->len > 0))
        return prof_set_invalid_data(
            error,
            "“%s” has the ranks of more than one job. Put each job’s files in a "
            "folder of their own inside it",
            name);
    if (ranks > 1 || files->len + folders->len == 0)
        return add_run(&self, source, error);
    g_ptr_array_extend_and_steal(files, g_steal_pointer(&folders));
    for (guint i = 0; i < files->len; i++)
        if (!add_run(&self, files->pdata[i], error))
            return FALSE;
    return TRUE;
}
