/* Which rank a process takes itself for, and what happens when two save under one name. */
#include "support/inspect.h"
#include "support/work.h"

#include <glib/gstdio.h>
#include <prof.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utime.h>

#define CROWD 12

SCENARIO(brief)
{
    PROF_SCOPE("work");
}

SCENARIO(waits)
{
    PROF_SCOPE("work");
    checkpoint();
}

/* A file's time can be a tick behind the clock, and so seem to precede a start that it followed. */
static void await_next_file_time(void)
{
    gint64 now = g_get_real_time();
    for (GStatBuf status = {0};
         status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 <= now;) {
        g_usleep(1000);
        g_assert_no_errno(g_utime(".", NULL));
        g_assert_no_errno(g_stat(".", &status));
    }
}

static void test_the_innermost_launcher_gives_the_rank(void)
{
    static const struct {
        const char *variables;
        int rank;
    } cases[] = {
        {"SLURM_PROCID=1", 1},
        {"PMIX_RANK=2 SLURM_PROCID=0", 2},
        {"OMPI_COMM_WORLD_RANK=3 PMI_RANK=0 SLURM_PROCID=0", 3},
        {"PMI_RANK=4 PMIX_RANK=0 SLURM_PROCID=0", 4},
        {"PMI_ID=5 PMI_PORT=node:1 PMIX_RANK=0", 5},
        {"RANK=6 TORCHELASTIC_RUN_ID=none OMPI_COMM_WORLD_RANK=0 SLURM_PROCID=0", 6},
        {"RANK=7 LOCAL_RANK=1 SLURM_PROCID=0", 7},
        {"RANK=8 WORLD_SIZE=9", 8},
        {"RANK=0 WORLD_SIZE=10 SLURM_PROCID=9", 9},
        {"PALS_RANKID=10 PMIX_RANK=0", 10},
        {"FLUX_TASK_RANK=11 PMIX_RANK=0 SLURM_PROCID=0", 11},
        {"PROF_RANK=12 RANK=0 TORCHELASTIC_RUN_ID=none", 12},
        {"PMI_RANK=first SLURM_PROCID=13", 13},
        {"RANK=14 PMI_ID=14", -1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ProfSnapshot) snapshot = record("brief", cases[i].variables);
        g_assert_cmpint(snapshot->runs->rank, ==, cases[i].rank);
    }
    g_autoptr(Program) program = program_start("brief", "PROF_RANK=-1");
    program_finish_with_one_line(program, "ignoring PROF_RANK=-1");
}

static gboolean is_saved_file(const char *path)
{
    return strstr(path, "run-0.csv") != NULL;
}

static GPtrArray *list_saved_files(void)
{
    g_autoptr(GDir) dir = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(dir));)
        g_assert_false(g_str_has_prefix(name, "."));
    return prof_programs_list_files(".", is_saved_file);
}

SCENARIO(saves_early_too)
{
    g_assert_cmpint(prof_save_csv("run-0.csv"), ==, 0);
    record_names(1);
    await_next_file_time();
    g_assert_cmpint(prof_save_csv("run-0.csv"), ==, 0);
}

static void test_a_rerun_replaces_the_old_file_in_silence(void)
{
    for (int i = 0; i < 10; i++) {
        g_autoptr(Program) program =
            program_start(i % 3 == 1 ? "saves_early_too" : "brief", "PROF_CSV=run-%r.csv");
        program_finish_quietly(program);
        g_autoptr(ProfSnapshot) saved = prof_load_one("run-0.csv", NULL, NULL);
        g_assert_cmpint(saved->runs->pid, ==, program->pid);
    }
    g_autoptr(GPtrArray) files = list_saved_files();
    g_assert_cmpuint(files->len, ==, 1);
}

static void save_together(const char *settings)
{
    g_assert_true(g_file_set_contents("run-0.csv", "an earlier\njob's\n", -1, NULL));
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (int i = 0; i < CROWD; i++) {
        g_ptr_array_add(programs, program_start("waits", settings));
        program_await_checkpoint(programs->pdata[i]);
    }
    await_next_file_time();
    for (int i = 0; i < CROWD; i++)
        program_continue(programs->pdata[i]);
    int warnings = 0;
    for (int i = 0; i < CROWD; i++) {
        g_autofree char *errors = program_finish(programs->pdata[i]);
        g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
        for (GStrv line = lines; *line && **line; line++, warnings++)
            assert_contains(*line, "run-0.csv while this one ran, and that file is now ");
    }
    g_assert_cmpint(warnings, ==, CROWD - 1);
    g_autoptr(GPtrArray) files = list_saved_files();
    g_assert_cmpuint(files->len, ==, CROWD);
    g_autoptr(ProfSnapshot) all = prof_load_sources(files, NULL, NULL);
    g_assert_cmpuint(count_calls(all->tracks, "work"), ==, CROWD);
}

static void test_runs_that_take_one_name_are_all_kept_and_told(void)
{
    save_together("PROF_CSV=run-%r.csv");
}

/* With ON_FILE_SERVER set, saves meet a file system that takes no flags, as NFS does. */
int renameat2(int old_folder, const char *old, int new_folder, const char *new, unsigned flags)
{
    if (flags == 0 || !g_getenv("ON_FILE_SERVER"))
        return (int)syscall(SYS_renameat2, old_folder, old, new_folder, new, flags);
    errno = EINVAL;
    return -1;
}

static void test_a_file_system_that_cannot_exchange_names_keeps_them_too(void)
{
    save_together("PROF_CSV=run-%r.csv ON_FILE_SERVER=1");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/ranks/the-innermost-launcher-gives-the-rank",
             test_the_innermost_launcher_gives_the_rank);
    test_add("/ranks/a-rerun-replaces-the-old-file-in-silence",
             test_a_rerun_replaces_the_old_file_in_silence);
    test_add("/ranks/runs-that-take-one-name-are-all-kept-and-told",
             test_runs_that_take_one_name_are_all_kept_and_told);
    test_add("/ranks/a-file-system-that-cannot-exchange-names-keeps-them-too",
             test_a_file_system_that_cannot_exchange_names_keeps_them_too);
    return g_test_run();
}
