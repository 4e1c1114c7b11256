#include "cli/outputs.h"

#include "core/source.h"

void prof_outputs_clear(ProfOutputs *outputs)
{
    g_free(outputs->format_name);
    g_strfreev(outputs->patterns);
}

void prof_outputs_add_options(ProfOutputs *outputs, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"format", 'f', 0, G_OPTION_ARG_STRING, &outputs->format_name,
         "tree (the default), table or csv", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &outputs->patterns,
         "Save to FILE (.csv or .txt); %p is the pid, %h the host, %r the rank", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

gboolean prof_outputs_check(ProfOutputs *outputs, GError **error)
{
    if (outputs->format_name &&
        !(outputs->chosen = prof_format_by_name(outputs->format_name, error)))
        return FALSE;
    for (GStrv pattern = outputs->patterns; pattern && *pattern; pattern++) {
        g_autofree char *folder = g_path_get_dirname(*pattern);
        gboolean folder_is_known = !strchr(folder, '%');
        if (!prof_format_for_path(*pattern, outputs->chosen, error) ||
            (folder_is_known && !prof_export_check_path(*pattern, error)))
            return FALSE;
    }
    return TRUE;
}

void prof_outputs_print(const ProfOutputs *outputs, const ProfSnapshot *snapshot, FILE *stream)
{
    const ProfFormat *format =
        outputs->chosen ? outputs->chosen : prof_format_by_name("tree", NULL);
    prof_expect_success(format->write(stream, snapshot));
}

/* Maps each file's name to the paths of its segments. */
static GHashTable *group_by_file(const char *pattern, const GPtrArray *paths, GError **error)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < paths->len; i++) {
        g_auto(ProfSegmentView) view;
        if (!prof_source_open_segment(&view, paths->pdata[i], error))
            return NULL;
        ProfRun run = {0};
        prof_run_read(&run, &view);
        g_autofree char *file =
            prof_expect_memory(prof_output_expand(pattern, run.pid, run.host, run.rank));
        if (!g_hash_table_contains(files, file))
            g_hash_table_insert(files, g_strdup(file), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(files, file), paths->pdata[i]);
    }
    return g_steal_pointer(&files);
}

gboolean prof_outputs_save(const ProfOutputs *outputs, const GPtrArray *paths, GError **error)
{
    for (GStrv pattern = outputs->patterns; pattern && *pattern; pattern++) {
        const ProfFormat *format = prof_format_for_path(*pattern, outputs->chosen, NULL);
        g_autoptr(GHashTable) files = group_by_file(*pattern, paths, error);
        if (!files)
            return FALSE;
        GHashTableIter iter;
        gpointer file, its_paths;
        for (g_hash_table_iter_init(&iter, files);
             g_hash_table_iter_next(&iter, &file, &its_paths);) {
            g_autoptr(ProfSnapshot) snapshot = prof_source_read_segments(its_paths, error);
            if (!snapshot || !prof_export_save(snapshot, format, file, error))
                return FALSE;
        }
    }
    return TRUE;
}
