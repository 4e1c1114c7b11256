#include "base/atomics.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <prof.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void work(void)
{
    PROF_FUNCTION();
}

SCENARIO(forks)
{
    prof_thread_name("forker");
    PROF_SCOPE("outer");
    work();
    pid_t child = fork();
    if (child == 0) {
        work();
        work();
        return;
    }
    int status = -1;
    waitpid(child, &status, 0);
    g_assert_cmpint(status, ==, 0);
    prof_record("child", (uint64_t)child);
}

static void test_a_forked_child_has_its_own_run_and_keeps_its_zones(void)
{
    g_autoptr(ProfSnapshot) parent = record("forks", NULL);
    assert_outline(parent->tracks, "forker(outer:1(work:1 child:1))");
    Program forked = {.pid = (int)node_at(parent->tracks, "forker/outer/child")->figures->max};
    g_autoptr(ProfSnapshot) child = program_read(&forked);
    assert_outline(child->tracks, "forker(outer:1(work:2))");
    g_assert_cmpstr(child->runs->id, !=, parent->runs->id);
}

static void *fork_inside_other_zones(void *unused)
{
    prof_thread_name("sibling");
    PROF_SCOPE("elsewhere");
    PROF_SCOPE("deeper");
    if (fork() == 0)
        _exit(EXIT_SUCCESS);
    wait(NULL);
    return unused;
}

SCENARIO(forks_twice)
{
    PROF_SCOPE("outer");
    pid_t child = fork();
    if (child == 0) {
        run_thread(fork_inside_other_zones, NULL);
        work();
        return;
    }
    wait(NULL);
    prof_record("child", (uint64_t)child);
}

static void test_another_fork_leaves_inherited_zones_alone(void)
{
    g_autoptr(ProfSnapshot) parent = record("forks_twice", NULL);
    Program forked = {.pid = (int)node_at(parent->tracks, "main/outer/child")->figures->max};
    g_autoptr(ProfSnapshot) child = program_read(&forked);
    assert_outline(child->tracks, "sibling(elsewhere:1(deeper:1)) main(outer:1(work:1))");
}

SCENARIO(leaves_a_child)
{
    work();
    if (fork() == 0)
        checkpoint();
    else
        pause();
}

static void test_a_living_child_does_not_keep_its_parent_alive(void)
{
    if (skip_if_emulated("qemu-user ignores MADV_DONTFORK"))
        return;
    g_autoptr(Program) program = program_start("leaves_a_child", NULL);
    program_await_checkpoint(program);
    program_kill(program);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    g_assert_cmpint(snapshot->runs->state, ==, PROF_RUN_DIED);
}

#define FORKS 100

static bool is_over;

static void *churn(void *calls)
{
    for (; !prof_load(is_over); ++*(uint64_t *)calls) {
        char name[32];
        g_snprintf(name, sizeof name, "busy %d", (int)(*(uint64_t *)calls % 5000));
        prof_thread_name(*(uint64_t *)calls % 2 ? "odd" : "even");
        prof_record(name, 1);
        prof_instrument_add("page_faults", NULL, NULL, NULL);
        prof_instrument_remove("page_faults");
    }
    return NULL;
}

SCENARIO(forks_under_threads)
{
    uint64_t *calls = map_tallies();
    pthread_t thread;
    pthread_create(&thread, NULL, churn, calls);
    PROF_SCOPE("outer");
    for (int i = 0; i < FORKS; i++) {
        pid_t child = fork();
        if (child == 0) {
            work();
            _exit(EXIT_SUCCESS);
        }
        await_child(child);
    }
    prof_store(is_over, true);
    pthread_join(thread, NULL);
}

static void test_forks_disturb_no_other_thread(void)
{
    g_autoptr(ProfSnapshot) parent = record("forks_under_threads", NULL);
    g_assert_cmpuint(count_calls(parent->tracks, NULL), ==, 1 + *(uint64_t *)map_tallies());
    assert_losses(parent, "");
    g_autoptr(ProfSnapshot) all = read_all_runs();
    g_assert_cmpuint(count_calls(all->tracks, "work"), ==, FORKS);
    g_assert_cmpuint(count_calls(all->tracks, NULL), ==, FORKS + count_calls(parent->tracks, NULL));
}

SCENARIO(forks_and_execs)
{
    PROF_SCOPE("outer");
    pid_t child = fork();
    if (child == 0) {
        execlp("true", "true", NULL);
        _exit(EXIT_FAILURE);
    }
    await_child(child);
    work();
}

static void test_a_child_that_execs_leaves_nothing(void)
{
    prof_snapshot_free(record("forks_and_execs", NULL));
    g_autoptr(ProfSnapshot) all = read_all_runs();
    assert_outline(all->tracks, "main(outer:1(work:1))");
    g_assert_null(all->runs->next);
}

SCENARIO(forks_without_handlers)
{
    pid_t child;
    {
        PROF_SCOPE("outer");
        work();
        child = _Fork();
        for (int i = 0; child == 0 && i < 1000; i++) {
            work();
            prof_resume();
            prof_reset();
        }
    }
    if (child == 0)
        return;
    await_child(child);
    checkpoint();
}

static void test_a_child_made_without_fork_handlers_leaves_its_parent_alone(void)
{
    if (skip_if_emulated("qemu-user ignores MADV_WIPEONFORK"))
        return;
    g_autoptr(Program) program = program_start("forks_without_handlers", NULL);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) all = read_all_runs();
    assert_outline(all->tracks, "main(outer:1(work:1))");
    g_assert_cmpint(all->runs->state, ==, PROF_RUN_RUNNING);
}

/* Handlers that are older than libprof's, as an allocator's are, take their lock after ours. */
static pthread_mutex_t hosts_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t has_lock, is_forking;
static bool uses_handlers;

static void take_hosts_lock(void)
{
    if (!uses_handlers)
        return;
    /* A collector that stops threads with a signal must be able to stop this one. */
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    g_assert_false(sigismember(&blocked, SIGUSR1));
    sem_post(&is_forking);
    pthread_mutex_lock(&hosts_lock);
}

static void release_hosts_lock(void)
{
    if (!uses_handlers)
        return;
    work();
    pthread_mutex_unlock(&hosts_lock);
}

static void register_first(void)
{
    pthread_atfork(take_hosts_lock, release_hosts_lock, release_hosts_lock);
}

__attribute__((section(".preinit_array"),
               used)) static void (*before_libraries)(void) = register_first;

static void *record_under_hosts_lock(void *unused)
{
    pthread_mutex_lock(&hosts_lock);
    sem_post(&has_lock);
    sem_wait(&is_forking);
    prof_thread_name("holder");
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    PROF_BEGIN("locked");
    PROF_END("locked");
    pthread_mutex_unlock(&hosts_lock);
    return unused;
}

SCENARIO(has_own_handlers)
{
    uses_handlers = true;
    sem_init(&has_lock, 0, 0);
    sem_init(&is_forking, 0, 0);
    work();
    pthread_t thread;
    pthread_create(&thread, NULL, record_under_hosts_lock, NULL);
    sem_wait(&has_lock);
    pid_t child = fork();
    if (child == 0)
        _exit(EXIT_SUCCESS);
    await_child(child);
    pthread_join(thread, NULL);
}

static void test_the_hosts_fork_handlers_neither_deadlock_nor_count_twice(void)
{
    if (skip_if_emulated("qemu-user ignores MADV_WIPEONFORK"))
        return;
    g_autoptr(ProfSnapshot) snapshot = record("has_own_handlers", NULL);
    assert_outline(snapshot->tracks, "main(work:2) holder(locked:1)");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/fork/a-forked-child-has-its-own-run-and-keeps-its-zones",
             test_a_forked_child_has_its_own_run_and_keeps_its_zones);
    test_add("/fork/another-fork-leaves-inherited-zones-alone",
             test_another_fork_leaves_inherited_zones_alone);
    test_add("/fork/a-living-child-does-not-keep-its-parent-alive",
             test_a_living_child_does_not_keep_its_parent_alive);
    test_add("/fork/forks-disturb-no-other-thread", test_forks_disturb_no_other_thread);
    test_add("/fork/a-child-that-execs-leaves-nothing", test_a_child_that_execs_leaves_nothing);
    test_add("/fork/a-child-made-without-fork-handlers-leaves-its-parent-alone",
             test_a_child_made_without_fork_handlers_leaves_its_parent_alone);
    test_add("/fork/the-hosts-fork-handlers-neither-deadlock-nor-count-twice",
             test_the_hosts_fork_handlers_neither_deadlock_nor_count_twice);
    return g_test_run();
}
