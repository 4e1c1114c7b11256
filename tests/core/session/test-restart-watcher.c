#include "core/session/restart-watcher.h"
#include "support/program.h"

#include <glib/gstdio.h>
#include <prof.h>

SCENARIO(waits)
{
    prof_record("span", 1);
    checkpoint();
}

static Program *start(void)
{
    Program *program = program_start("waits", NULL);
    program_await_checkpoint(program);
    return program;
}

static void finish(Program *program)
{
    program_continue(program);
    program_finish_quietly(program);
}

static gboolean offers(ProfRestartWatcher *watcher, const Program *program)
{
    ProfSession *session = prof_restart_watcher_get_session(watcher);
    const ProfViewModel *model = session ? prof_session_get_model(session) : NULL;
    return model && model->whole->snapshot->runs->pid == program->pid;
}

static void test_each_next_run_is_offered_however_soon_it_follows(void)
{
    g_autoptr(Program) first = start();
    g_autoptr(ProfSnapshot) ended = program_read(first);
    finish(first);
    g_assert_no_errno(g_rmdir("segments"));
    g_autoptr(ProfRestartWatcher) watcher = prof_restart_watcher_new(ended->runs);

    g_autoptr(Program) second = start();
    WAIT_UNTIL(offers(watcher, second));
    /* The main loop does not run in between, so the second still seems to be running. */
    finish(second);
    g_autoptr(Program) third = start();
    WAIT_UNTIL(offers(watcher, third));
    finish(third);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/restart-watcher/back-to-back",
             test_each_next_run_is_offered_however_soon_it_follows);
    return g_test_run();
}
