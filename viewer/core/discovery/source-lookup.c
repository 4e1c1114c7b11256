#include "core/discovery/source-lookup.h"

#include <glib/gi18n.h>

static gboolean matches_source(const ProfProgram *program, const char *source)
{
    guint64 pid;
    if (program->problem)
        return FALSE;
    return strcmp(program->run.program, source) == 0 ||
           (g_ascii_string_to_unsigned(source, 10, 1, G_MAXINT32, &pid, NULL) &&
            program->run.pid == (int32_t)pid);
}

/* Programs in different containers can have the same pid. */
static char *describe_choices(const GPtrArray *programs)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < programs->len; i++) {
        const ProfProgram *program = programs->pdata[i];
        guint with_same_pid = 0;
        for (guint j = 0; j < programs->len; j++)
            with_same_pid += ((ProfProgram *)programs->pdata[j])->run.pid == program->run.pid;
        g_autofree char *path = g_filename_display_name(program->path);
        g_string_append(text, i > 0 ? ", " : "");
        if (with_same_pid == 1)
            g_string_append_printf(text, "%d", program->run.pid);
        else
            g_string_append_printf(text, "%s (%s, %s)", path, program->run.program,
                                   program->run.host);
    }
    return g_string_free(text, FALSE);
}

const ProfProgram *prof_lookup_find_program(const GPtrArray *programs, const char *source,
                                            GError **error)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    const ProfProgram *first = NULL;
    for (guint i = 0; i < programs->len; i++) {
        ProfProgram *program = programs->pdata[i];
        if (!matches_source(program, source))
            continue;
        first = first ? first : program;
        if (program->run.state == PROF_RUN_RUNNING)
            g_ptr_array_add(running, program);
    }
    if (running->len <= 1)
        return first;
    g_autofree char *choices = describe_choices(running), *name = g_filename_display_name(source);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("Several running programs match “%s”. Give one of these instead: %s"), name,
                choices);
    return NULL;
}

gboolean prof_lookup_has_known_ending(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return prof_is_segment_path(path) || g_str_has_suffix(lower, ".csv") ||
           g_str_has_suffix(lower, ".tsv") || g_str_has_suffix(lower, ".prof");
}

char *prof_lookup_resolve(const char *source, GError **error)
{
    if (prof_is_segment_path(source) ||
        (prof_lookup_has_known_ending(source) && g_file_test(source, G_FILE_TEST_EXISTS)))
        return g_strdup(source);
    g_autoptr(GPtrArray) programs = prof_programs_list();
    GError *ambiguity = NULL;
    const ProfProgram *program = prof_lookup_find_program(programs, source, &ambiguity);
    if (program)
        return g_strdup(program->path);

    g_autofree char *name = g_filename_display_name(source), *folders = prof_programs_dup_folders();
    if (ambiguity)
        g_propagate_error(error, ambiguity);
    else if (g_file_test(source, G_FILE_TEST_IS_REGULAR) &&
             g_file_test(source, G_FILE_TEST_IS_EXECUTABLE))
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    _("“%s” is a program. To launch it, use prof-viewer -- COMMAND or prof-cli run "
                      "-- COMMAND"),
                    name);
    else if (g_file_test(source, G_FILE_TEST_EXISTS))
        return g_strdup(source);
    else if (prof_lookup_has_known_ending(source) || strchr(source, '/'))
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no file “%s”"), name);
    else
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    _("No program with the name or pid “%s” has a segment in %s. A program "
                      "appears with its first zone and, unless PROF_KEEP=1 is set, goes when it "
                      "exits"),
                    name, folders);
    return NULL;
}

gboolean prof_lookup_add_paths(const char *source, GPtrArray *paths, GError **error)
{
    g_autofree char *path = prof_lookup_resolve(source, error);
    if (!path)
        return FALSE;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(paths, g_steal_pointer(&path));
        return TRUE;
    }
    g_autoptr(GPtrArray) files = prof_programs_list_files(path, prof_lookup_has_known_ending);
    g_autofree char *name = g_filename_display_name(path);
    for (guint i = 0; i < files->len; i++)
        g_ptr_array_add(paths, g_strdup(files->pdata[i]));
    if (files->len == 0)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    _("The folder “%s” has no .csv, .prof or .profseg files"), name);
    return files->len > 0;
}
