#include "core/discovery/programs.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <glib/gstdio.h>
#include <prof.h>
#include <unistd.h>

#define MANY_NAMES 20000

static guint count_segments(const char *folder)
{
    g_autoptr(GPtrArray) paths = prof_programs_list_segments(folder);
    return paths->len;
}

SCENARIO(brief)
{
    PROF_SCOPE("work");
}

SCENARIO(waits)
{
    PROF_SCOPE("work");
    g_assert_no_errno(chdir("/"));
    checkpoint();
}

SCENARIO(crashes)
{
    PROF_SCOPE("work");
    _exit(EXIT_SUCCESS);
}

SCENARIO(saves)
{
    PROF_SCOPE("work");
    g_assert_cmpint(prof_save_csv("saved.csv"), ==, 0);
}

static void run_quietly(const char *scenario, const char *settings)
{
    g_autoptr(Program) program = program_start(scenario, settings);
    program_finish_quietly(program);
}

static void test_the_segment_is_private_and_goes_at_exit(void)
{
    g_autoptr(Program) program = program_start("waits", NULL);
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    GStatBuf status;
    g_assert_no_errno(g_stat(path, &status));
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
    g_assert_no_errno(g_stat("segments", &status));
    g_assert_cmpint(status.st_mode & 0777, ==, 0700);

    program_continue(program);
    program_finish_quietly(program);
    g_assert_cmpuint(count_segments("segments"), ==, 0);
}

static void test_the_default_folder_is_in_the_runtime_dir(void)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *settings = g_strconcat("PROF_KEEP=1 PROF_DIR= XDG_RUNTIME_DIR=", here, NULL);
    run_quietly("brief", settings);
    g_assert_cmpuint(count_segments("prof"), ==, 1);
}

static void test_off_creates_nothing(void)
{
    run_quietly("saves", "PROF_OFF=1 PROF_KEEP=1 PROF_CSV=exit.csv");
    g_autoptr(GDir) here = g_dir_open(".", 0, NULL);
    g_assert_null(g_dir_read_name(here));
}

static void test_the_csv_path_is_filled_in_and_fixed_at_first_use(void)
{
    g_autoptr(Program) program = program_start("waits", "PROF_CSV=%p-%h-%r-%%.csv SLURM_PROCID=3");
    program_await_checkpoint(program);
    program_continue(program);
    program_finish_quietly(program);
    g_autofree char *path = g_strdup_printf("%d-%s-3-%%.csv", program->pid, g_get_host_name());
    g_autoptr(GPtrArray) rows = csv_read(path);
    assert_cells(rows, "work", "count=1 state=exited rank=3");
}

static void test_a_csv_that_cannot_be_saved_leaves_the_segment(void)
{
    g_autoptr(Program) program = program_start("brief", "PROF_CSV=missing/out.csv");
    g_autofree char *errors = program_finish(program);
    assert_contains(errors, "missing/out.csv: No such file or directory");
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    assert_outline(snapshot->tracks, "main(work:1)");
}

static void test_only_the_newest_eight_deaths_stay(void)
{
    run_quietly("crashes", "PROF_KEEP=1");
    g_autoptr(Program) alive = program_start("waits", NULL);
    program_await_checkpoint(alive);
    int pids[12];
    for (size_t i = 0; i < G_N_ELEMENTS(pids); i++) {
        g_autoptr(Program) program = program_start("crashes", NULL);
        program_finish_quietly(program);
        pids[i] = program->pid;
    }
    run_quietly("brief", NULL);

    g_autoptr(GPtrArray) programs = prof_programs_list();
    g_assert_cmpuint(programs->len, ==, 1 + 8 + 1);
    g_assert_cmpint(((ProfProgram *)programs->pdata[0])->run.pid, ==, alive->pid);
    for (guint i = 1; i <= 8; i++)
        g_assert_cmpint(((ProfProgram *)programs->pdata[i])->run.pid, ==, pids[12 - i]);

    /* It started first, but died last. */
    program_kill(alive);
    run_quietly("brief", NULL);
    g_autoptr(ProfSnapshot) snapshot = program_read(alive);
    g_assert_cmpuint(count_segments("segments"), ==, 8 + 1);
    assert_outline(snapshot->tracks, "main(work:0+)");
}

static void test_a_bad_setting_is_named_and_ignored(void)
{
    g_autoptr(Program) program = program_start("brief", "PROF_KEEP=1 PROF_MEMORY=lots");
    g_autofree char *errors = program_finish(program);
    assert_contains(errors, "PROF_MEMORY=lots");
    g_assert_cmpuint(count_segments("segments"), ==, 1);
}

SCENARIO(many_names)
{
    PROF_BEGIN("all");
    record_names(MANY_NAMES);
    prof_begin("dropped and forgotten");
    PROF_END("all");
}

static void test_the_cap_holds_and_every_call_is_accounted_for(void)
{
    g_autoptr(Program) program = program_start("many_names", "PROF_KEEP=1 PROF_MEMORY=1M");
    program_finish_quietly(program);
    g_autofree char *path = program_dup_segment_path(program);
    GStatBuf status;
    g_assert_no_errno(g_stat(path, &status));
    g_assert_cmpint(status.st_size, ==, 1 << 20);

    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    g_assert_cmpuint(count_calls(snapshot->tracks, "all"), ==, 1);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL) + count_losses(snapshot, PROF_LOSS_MEMORY),
                     ==, MANY_NAMES + 2);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/segment/the-segment-is-private-and-goes-at-exit",
             test_the_segment_is_private_and_goes_at_exit);
    test_add("/segment/the-default-folder-is-in-the-runtime-dir",
             test_the_default_folder_is_in_the_runtime_dir);
    test_add("/segment/off-creates-nothing", test_off_creates_nothing);
    test_add("/segment/the-csv-path-is-filled-in-and-fixed-at-first-use",
             test_the_csv_path_is_filled_in_and_fixed_at_first_use);
    test_add("/segment/a-csv-that-cannot-be-saved-leaves-the-segment",
             test_a_csv_that_cannot_be_saved_leaves_the_segment);
    test_add("/segment/only-the-newest-eight-deaths-stay", test_only_the_newest_eight_deaths_stay);
    test_add("/segment/a-bad-setting-is-named-and-ignored",
             test_a_bad_setting_is_named_and_ignored);
    test_add("/segment/the-cap-holds-and-every-call-is-accounted-for",
             test_the_cap_holds_and_every_call_is_accounted_for);
    return g_test_run();
}
