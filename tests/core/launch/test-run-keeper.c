/* The runs of a command that the viewer has launched. tests/cli/test-children.c has those of
 * `prof-cli run`. */
#include "core/session/session.h"
#include "core/source/launched-source.h"
#include "core/source/remote-source.h"
#include "support/far-end.h"
#include "support/inspect.h"
#include "support/work.h"

#include <glib/gstdio.h>
#include <prof.h>
#include <unistd.h>

#define CHILDREN 45

/* Around the ends of a batch, of a page of slots and of a 64 KiB ring. */
static const int call_counts[] = {1, 127, 300, 1000, 4095, 4100, 4200, 4400, 9999};

static void await_file(const char *path)
{
    WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS));
}

SCENARIO(many_children)
{
    prof_record("parent", 1);
    for (size_t i = 0; i < CHILDREN; i++) {
        pid_t child = fork();
        for (int call = 0; child == 0 && call < call_counts[i % G_N_ELEMENTS(call_counts)];
             call++) {
            PROF_SCOPE("work");
        }
        if (child == 0)
            exit(EXIT_SUCCESS);
        await_child(child);
    }
    await_file("go");
    _exit(EXIT_SUCCESS);
}

SCENARIO(waits)
{
    prof_record("step", 1);
    await_file("go");
    record_names(3000);
}

static ProfSession *launch(const char *scenario)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(ProfCommandLine) command = prof_command_line_new(
        (const char *[]){"env", "PROF_RING=64K", self, "--scenario", scenario, NULL}, NULL, FALSE);
    g_autoptr(ProfChild) child = prof_child_start(command, FALSE, NULL);
    return prof_session_new(prof_launched_source_new(child));
}

static uint64_t count_shown(ProfSession *session, const char *name)
{
    const ProfViewModel *model = prof_session_get_model(session);
    return model ? count_calls(model->by_path, name) : 0;
}

static const ProfSnapshot *finish(ProfSession *session)
{
    g_assert_true(g_file_set_contents("go", "", 0, NULL));
    WAIT_UNTIL(prof_session_get_model(session)->whole->has_ended);
    return prof_session_get_model(session)->whole->snapshot;
}

static guint count_own_mappings(void)
{
    g_autofree char *maps = NULL;
    g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
    g_auto(GStrv) parts = g_strsplit(maps, ".profseg", -1);
    return g_strv_length(parts) - 1;
}

static guint count_segments(ProfSession *session)
{
    g_autoptr(GPtrArray) paths =
        prof_programs_list_segments(prof_child_get_launch(prof_session_get_child(session))->folder);
    return paths->len;
}

static void test_ended_children_are_freed_and_their_figures_stay_exact(void)
{
    uint64_t calls = 0;
    for (size_t i = 0; i < CHILDREN; i++)
        calls += (uint64_t)call_counts[i % G_N_ELEMENTS(call_counts)];
    g_autoptr(ProfSession) session = launch("many_children");
    WAIT_UNTIL(count_shown(session, "work") == calls && count_own_mappings() == 1 &&
               count_segments(session) <= 1 + 32);

    const ProfSnapshot *snapshot = finish(session);
    g_assert_cmpuint(count_calls(snapshot->tracks, "work"), ==, calls);
    assert_consistent(snapshot);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node))
        g_assert_false(node->figures->inexact);
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        g_assert_cmpint(run->state, ==, PROF_RUN_EXITED);
        g_assert_cmpuint(run->loss_count, ==, 0);
    }
}

static guint count_programs(ProfLink *link)
{
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    return programs->len;
}

static void test_a_link_attaches_to_a_launched_program_whose_folder_was_deleted(void)
{
    g_autoptr(ProfSession) session = launch("waits");
    WAIT_UNTIL(count_shown(session, "step") == 1);
    const char *folder = prof_child_get_launch(prof_session_get_child(session))->folder;
    g_assert_no_errno(g_rename(folder, "gone"));
    g_autoptr(GPtrArray) gone = prof_programs_list_segments("gone");
    g_assert_no_errno(g_unlink(gone->pdata[0]));

    g_autoptr(ProfLink) link = far_end_connect();
    WAIT_UNTIL(count_programs(link) == 1);
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    g_autoptr(ProfSession) far = prof_session_new(prof_remote_source_new(
        link, &prof_lookup_find_program(programs, "test-run-keeper", NULL)->run));
    WAIT_UNTIL(count_shown(far, "step") == 1);

    assert_losses(finish(session), "");
    assert_losses(finish(far), "");
    g_assert_cmpuint(count_shown(session, NULL), ==, 3001);
    g_assert_cmpuint(count_shown(far, NULL), ==, 3001);
}

static void test_what_the_command_needs_comes_back_with_the_folder(void)
{
    ProfLaunchFolder *folder = prof_launch_folder_new(NULL);
    g_autofree char *link = g_build_filename(folder->path, "libOpenCL.so", NULL);
    g_autofree char *file = g_build_filename(folder->path, "0.icd", NULL);
    g_assert_no_errno(symlink("/loader", link));
    g_assert_true(g_file_set_contents(file, "driver\n", -1, NULL));
    prof_launch_folder_remember_contents(folder);
    g_assert_no_errno(g_rename("segments", "gone"));

    prof_launch_folder_restore(folder);
    g_autofree char *target = g_file_read_link(link, NULL), *text = NULL;
    g_assert_cmpstr(target, ==, "/loader");
    g_assert_true(g_file_get_contents(file, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "driver\n");
    prof_launch_folder_free(folder);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/run-keeper/ended-children-are-freed-and-their-figures-stay-exact",
             test_ended_children_are_freed_and_their_figures_stay_exact);
    test_add("/run-keeper/a-link-attaches-to-a-launched-program-whose-folder-was-deleted",
             test_a_link_attaches_to_a_launched_program_whose_folder_was_deleted);
    test_add("/run-keeper/what-the-command-needs-comes-back-with-the-folder",
             test_what_the_command_needs_comes_back_with_the_folder);
    return g_test_run();
}
