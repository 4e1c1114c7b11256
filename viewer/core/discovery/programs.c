#include "core/discovery/programs.h"

#include "core/discovery/launches.h"
#include "core/discovery/open-segment.h"
#include "segment/folder.h"

void prof_program_free(gpointer data)
{
    ProfProgram *program = data;
    g_free(program->path);
    g_free(program->problem);
    g_free(program);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *prof_programs_list_files(const char *folder, gboolean (*is_wanted)(const char *path))
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && is_wanted(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

GPtrArray *prof_programs_list_segments(const char *folder)
{
    return prof_programs_list_files(folder, prof_is_segment_path);
}

static void add_program(GPtrArray *programs, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_auto(ProfSegmentView) view;
    gboolean opened = prof_segment_open(&view, path, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        return; /* it has just exited */

    ProfProgram *program = g_new0(ProfProgram, 1);
    program->path = g_strdup(path);
    if (opened)
        prof_run_read(&program->run, &view);
    else
        program->problem = g_strdup(error->message);
    g_ptr_array_add(programs, program);
}

static int compare_programs(gconstpointer a, gconstpointer b)
{
    const ProfProgram *first = *(ProfProgram *const *)a, *second = *(ProfProgram *const *)b;
    int first_runs = !first->problem && first->run.state == PROF_RUN_RUNNING;
    int second_runs = !second->problem && second->run.state == PROF_RUN_RUNNING;
    if (first_runs != second_runs)
        return second_runs - first_runs;
    if (first->run.started_at != second->run.started_at)
        return first->run.started_at > second->run.started_at ? -1 : 1;
    return strcmp(first->path, second->path);
}

GPtrArray *prof_programs_list(void)
{
    g_autoptr(GPtrArray) folders = prof_launches_list_all_folders();
    GPtrArray *programs = g_ptr_array_new_with_free_func(prof_program_free);
    for (guint i = 0; i < folders->len; i++) {
        g_autoptr(GPtrArray) paths = prof_programs_list_segments(folders->pdata[i]);
        for (guint j = 0; j < paths->len; j++)
            add_program(programs, paths->pdata[j]);
    }
    g_ptr_array_sort(programs, compare_programs);
    return programs;
}

char *prof_programs_dup_folders(void)
{
    ProfFolders folders;
    prof_folders_find(&folders);
    g_autofree char *list =
        g_strjoin(", ", folders.paths[0], folders.count > 1 ? folders.paths[1] : NULL, NULL);
    return g_filename_display_name(list);
}
