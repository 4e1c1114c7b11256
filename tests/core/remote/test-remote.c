/* Following programs through a link. tests/elsewhere does the same through a real sshd. */
#include "core/session/session.h"
#include "core/source/remote-source.h"
#include "support/far-end.h"
#include "support/inspect.h"

#include <prof.h>
#include <signal.h>

SCENARIO(rounds)
{
    PROF_SCOPE("all along");
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 1000; i++) {
            PROF_SCOPE("step");
        }
        checkpoint();
    }
}

static guint count_programs(ProfLink *link)
{
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    return programs->len;
}

static gboolean is_cut_off(ProfSession *session)
{
    return prof_session_get_leaving_cost(session) == PROF_LEAVING_MAY_LOSE_THE_FIGURES;
}

static ProfSession *attach(ProfLink *link, const Program *program)
{
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    g_autofree char *pid = g_strdup_printf("%d", program->pid);
    return prof_session_new(
        prof_remote_source_new(link, &prof_lookup_find_program(programs, pid, NULL)->run));
}

static gboolean has_steps(ProfSession *session, uint64_t count)
{
    const ProfViewModel *model = prof_session_get_model(session);
    ProfHistory *history = prof_session_get_history(session);
    PROF_LOCK_HISTORY(history);
    const ProfLane *lane = history->lanes->len > 0 ? history->lanes->pdata[0] : NULL;
    return model && lane && count_calls(model->by_path, "step") == count &&
           history->event_count + prof_lane_count_missing(lane, PROF_ALL_TIME) == count;
}

static void next_round(Program *program)
{
    program_continue(program);
    program_await_checkpoint(program);
}

static void test_a_link_lists_attaches_and_follows_to_the_end(void)
{
    g_autoptr(ProfLink) link = far_end_connect();
    WAIT_UNTIL(prof_link_get_state(link) == PROF_LINK_UP);
    g_assert_cmpuint(count_programs(link), ==, 0);
    g_autoptr(Program) program = program_start("rounds", NULL),
                       other = program_start("rounds", NULL);
    program_await_checkpoint(program);
    program_await_checkpoint(other);
    WAIT_UNTIL(count_programs(link) == 2);
    g_autoptr(ProfSession) session = attach(link, program), beside = attach(link, other);
    WAIT_UNTIL(has_steps(session, 1000) && has_steps(beside, 1000));

    next_round(program);
    next_round(program);
    program_continue(program);
    program_finish_quietly(program);
    program_kill(other);
    WAIT_UNTIL(prof_session_get_model(session)->whole->has_ended &&
               prof_session_get_model(beside)->whole->has_ended);
    assert_outline(prof_session_get_model(session)->by_path, "main(all along:1(step:3000))");
    assert_outline(prof_session_get_model(beside)->by_path, "main(all along:0+(step:1000))");
    g_assert_cmpint(prof_session_get_state(beside), ==, PROF_RUN_DIED);
    g_assert_cmpuint(prof_session_get_history(session)->event_count, ==, 3001);
}

static void follow_through_a_drop(const char *settings, gboolean misses_events)
{
    g_autoptr(Program) program = program_start("rounds", settings);
    program_await_checkpoint(program);
    g_autoptr(ProfLink) link = far_end_connect();
    WAIT_UNTIL(count_programs(link) == 1);
    g_autoptr(ProfSession) session = attach(link, program);
    WAIT_UNTIL(has_steps(session, 1000));

    far_end_cut();
    WAIT_UNTIL(is_cut_off(session));
    next_round(program);
    g_assert_true(has_steps(session, 1000));
    far_end_mend();
    WAIT_UNTIL(has_steps(session, 2000) && !is_cut_off(session));
    g_assert_cmpint(prof_session_get_history(session)->event_count < 2000, ==, misses_events);

    far_end_cut();
    WAIT_UNTIL(is_cut_off(session));
    next_round(program);
    program_continue(program);
    program_finish_quietly(program);
    far_end_mend();
    WAIT_UNTIL(prof_session_has_lost_its_run(session));
    g_assert_true(has_steps(session, 2000));
}

static void test_a_dropped_link_keeps_the_data_and_repeats_no_event(void)
{
    follow_through_a_drop(NULL, FALSE);
}

static void test_what_the_ring_lost_meanwhile_is_a_gap(void)
{
    follow_through_a_drop("PROF_RING=4K", TRUE);
}

static void test_an_attempt_that_hangs_can_be_given_up(void)
{
    g_autoptr(ProfLink) link = far_end_connect();
    WAIT_UNTIL(prof_link_get_state(link) == PROF_LINK_UP);
    g_assert_true(g_file_set_contents("hang", "", 0, NULL));
    far_end_cut();
    far_end_mend();
    WAIT_UNTIL(g_file_test("hung", G_FILE_TEST_EXISTS));
    prof_link_retry(link);
    WAIT_UNTIL(prof_link_get_state(link) == PROF_LINK_UP);
    g_autofree char *problem = prof_link_dup_problem(link);
    g_assert_cmpstr(problem, ==, "the last attempt got no answer");
}

/* What a far end of that version sent. The file never changes. */
static void test_a_stream_of_version_1_is_understood(void)
{
    g_autoptr(ProfLink) link = prof_link_new(
        "sh -c 'grep -qa ATCH && cat \"$G_TEST_SRCDIR/formats/v1.stream\" && cat >/dev/null'",
        NULL);
    g_autoptr(ProfSession) session =
        prof_session_new(prof_remote_source_new(link, &(ProfRun){.id = "any"}));
    WAIT_UNTIL(prof_session_get_model(session) &&
               prof_session_get_model(session)->whole->has_ended);
    const ProfViewModel *model = prof_session_get_model(session);
    assert_outline(model->by_path,
                   "main(whole run:1(frame:5(span:5 late:1)) level:5 (iteration):5)");
    assert_losses(model->whole->snapshot, "1 end without begin: stray");
    g_assert_cmpuint(prof_session_get_history(session)->event_count, ==, 22);
}

/* It was made from v4.profseg. */
static void test_a_stream_of_version_2_has_first_calls(void)
{
    g_autoptr(ProfLink) link = prof_link_new(
        "sh -c 'grep -qa ATCH && cat \"$G_TEST_SRCDIR/formats/v2.stream\" && cat >/dev/null'",
        NULL);
    g_autoptr(ProfSession) session =
        prof_session_new(prof_remote_source_new(link, &(ProfRun){.id = "any"}));
    WAIT_UNTIL(prof_session_get_model(session) &&
               prof_session_get_model(session)->whole->has_ended);
    const ProfNode *task = node_at(prof_session_get_model(session)->by_name, "all threads/task");
    g_assert_cmpuint(task->figures->count, ==, 2);
    g_assert_cmpfloat(prof_statistic(task, PROF_STAT_FIRST), ==, 280);
}

static void assert_fails(const char *command, const char *cause)
{
    g_autoptr(ProfLink) link = prof_link_new(command, NULL);
    WAIT_UNTIL(prof_link_get_state(link) == PROF_LINK_FAILED);
    g_autofree char *problem = prof_link_dup_problem(link);
    assert_contains(problem, cause);
}

#define SENDS(bytes) "sh -c \"printf '\\211PROF\\r\\n\\032" bytes "'; cat >/dev/null\""

static void test_a_bad_far_end_is_named_for_what_it_is(void)
{
    assert_fails("no-such-command", "no-such-command");
    assert_fails("sh -c 'echo Permission denied >&2'", "Permission denied");
    assert_fails("sh -c 'exec \"$TEST_CLI\" stream </dev/null'",
                 "docker exec and kubectl exec do with -i");
    assert_fails("yes", "not from libprof");
    assert_fails(SENDS("\\011\\0\\0\\0"), "needs a newer libprof");
    assert_fails(SENDS("\\001\\0\\0\\0SNAP\\377\\377\\377\\377"), "damaged");
    assert_fails(SENDS("\\001\\0\\0\\0CHAN\\001\\0\\0\\0\\377"), "damaged");
    g_autoptr(GError) error = NULL;
    g_assert_null(prof_link_new("ssh 'node7", &error));
    assert_contains(error->message, "Cannot read the command");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/remote/a-link-lists-attaches-and-follows-to-the-end",
             test_a_link_lists_attaches_and_follows_to_the_end);
    test_add("/remote/a-dropped-link-keeps-the-data-and-repeats-no-event",
             test_a_dropped_link_keeps_the_data_and_repeats_no_event);
    test_add("/remote/what-the-ring-lost-meanwhile-is-a-gap",
             test_what_the_ring_lost_meanwhile_is_a_gap);
    test_add("/remote/a-bad-far-end-is-named-for-what-it-is",
             test_a_bad_far_end_is_named_for_what_it_is);
    test_add("/remote/a-stream-of-version-1-is-understood",
             test_a_stream_of_version_1_is_understood);
    test_add("/remote/an-attempt-that-hangs-can-be-given-up",
             test_an_attempt_that_hangs_can_be_given_up);
    test_add("/remote/a-stream-of-version-2", test_a_stream_of_version_2_has_first_calls);
    return g_test_run();
}
