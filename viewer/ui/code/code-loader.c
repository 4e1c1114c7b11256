#include "ui/code/code-loader.h"

#include "core/base/out-of-memory.h"
#include "core/code/code-file.h"
#include "core/code/code-finder.h"
#include "ui/common/settings.h"

typedef struct {
    char *name, *folder, *chosen;
    ProfRun *run;
} Request;

static void request_free(gpointer data)
{
    Request *request = data;
    g_free(request->name);
    g_free(request->folder);
    g_free(request->chosen);
    prof_run_free(request->run);
    g_free(request);
}

void prof_loaded_code_free(ProfLoadedCode *code)
{
    g_free(code->path);
    g_clear_object(&code->text);
    g_clear_error(&code->refusal);
    g_free(code);
}

static void load(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable)
{
    const Request *request = data;
    g_autofree char *program = prof_run_find_program(request->run, request->folder);
    g_autofree char *program_folder = program ? g_path_get_dirname(program) : NULL;
    const char *bases[] = {program ? program_folder : request->folder, request->folder, NULL};

    ProfLoadedCode *code = g_new0(ProfLoadedCode, 1);
    code->path = prof_code_find(request->name, bases, request->chosen, &code->is_guess);
    g_autoptr(ProfCodeFile) file =
        code->path ? prof_code_file_read(code->path, &code->refusal) : NULL;
    if (file) {
        code->text = gtk_string_list_new((const char *const *)file->lines);
        code->modified_at = file->modified_at;
        code->age =
            prof_code_judge_age(code->path, file->modified_at, request->run, program, cancellable);
    }
    g_task_return_pointer(task, code, (GDestroyNotify)prof_loaded_code_free);
}

void prof_code_load(const char *name, const ProfRun *run, const char *folder,
                    GCancellable *cancellable, GAsyncReadyCallback done, gpointer data)
{
    Request request = {.name = g_strdup(name),
                       .folder = folder ? g_strdup(folder) : g_get_current_dir(),
                       .chosen = g_settings_get_string(prof_settings(), "source-folder"),
                       .run = prof_abort_if_null(prof_run_copy(run))};
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, done, data);
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), request_free);
    g_task_run_in_thread(task, load);
}

ProfLoadedCode *prof_code_load_finish(GAsyncResult *result)
{
    return g_task_propagate_pointer(G_TASK(result), NULL);
}
