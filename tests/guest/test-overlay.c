/* Telling live programs from dead ones on overlayfs, where a mapping does not keep a lock. Each
 * scenario mounts a real overlay, and forks the programs that it then looks at. */
#include "support/container.h"
#include "support/inspect.h"
#include "support/work.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <prof.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAMES 2000

static bool mount_overlay(void)
{
    /* On a tmpfs, since the test's folder may be on an overlay, which cannot be an upper layer. */
    if (!enter_container(0) || g_mkdir("layers", 0700) != 0 ||
        mount("tmpfs", "layers", "tmpfs", 0, NULL) != 0)
        return false;
    static const char *const folders[] = {"layers/lower", "layers/upper", "layers/work",
                                          "segments"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        g_mkdir(folders[i], 0700);
    return mount("overlay", "segments", "overlay", 0,
                 "lowerdir=layers/lower,upperdir=layers/upper,workdir=layers/work") == 0;
}

SCENARIO(tries_an_overlay)
{
    bool is_mounted = mount_overlay();
    umount("layers");
    g_rmdir("layers");
    exit(is_mounted ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Returns once the program has done `work` and stopped itself. */
static pid_t start_stopped(void (*work)(void))
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        record_names(1);
        work();
        raise(SIGSTOP);
        _exit(EXIT_SUCCESS);
    }
    int status;
    g_assert_cmpint(waitpid(child, &status, WUNTRACED), ==, child);
    g_assert_true(WIFSTOPPED(status));
    return child;
}

static void end(pid_t child)
{
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

static void assert_state(pid_t pid, ProfRunState state)
{
    g_autoptr(ProfSnapshot) snapshot = program_read(&(Program){.pid = pid});
    g_assert_cmpint(snapshot->runs->state, ==, state);
}

static void do_nothing(void)
{
}

static void close_everything(void)
{
    closefrom(STDERR_FILENO + 1);
}

SCENARIO(outlives_crashes)
{
    g_assert_true(mount_overlay());
    pid_t plain = start_stopped(do_nothing), daemon = start_stopped(close_everything);
    for (int i = 0; i < 12; i++)
        end(start_stopped(do_nothing));
    end(start_stopped(do_nothing));
    assert_state(plain, PROF_RUN_RUNNING);
    assert_state(daemon, PROF_RUN_RUNNING);
    g_autoptr(GPtrArray) paths = prof_programs_list_segments("segments");
    g_assert_cmpuint(paths->len, ==, 2 + 8 + 1);

    g_autofree char *path = program_dup_segment_path(&(Program){.pid = daemon}), *bytes = NULL;
    gsize length;
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    g_assert_true(g_file_set_contents("segments/copy", bytes, (gssize)length, NULL));
    g_autoptr(ProfSnapshot) copy = prof_load_one("segments/copy", NULL, NULL);
    g_assert_cmpint(copy->runs->state, ==, PROF_RUN_DIED);

    end(plain);
    end(daemon);
    assert_state(plain, PROF_RUN_DIED);
    assert_state(daemon, PROF_RUN_DIED);
}

/* The children live until the scenario closes the pipe. */
static int lifeline[2];

static void leave_children(void)
{
    pid_t (*const ways[])(void) = {fork, _Fork};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (ways[i]() == 0) {
            close(lifeline[1]);
            _exit((int)read(lifeline[0], &(char){0}, 1));
        }
    }
}

static void exec_a_stopping_shell(void)
{
    execl("/bin/sh", "sh", "-c", "kill -STOP $$", NULL);
}

SCENARIO(is_outlived)
{
    g_assert_true(mount_overlay());
    g_assert_no_errno(pipe(lifeline));
    pid_t parent = start_stopped(leave_children);
    assert_state(parent, PROF_RUN_RUNNING);
    end(parent);
    assert_state(parent, PROF_RUN_DIED);

    pid_t replaced = start_stopped(exec_a_stopping_shell);
    assert_state(replaced, PROF_RUN_DIED);
    end(replaced);
}

static void grow(void)
{
    record_names(NAMES);
}

static void reuse_descriptors_and_grow(void)
{
    int own = open("own", O_RDWR | O_CREAT, 0600);
    for (int fd = own + 1; fd < 100; fd++)
        dup2(own, fd);
    grow();
    pid_t child = fork();
    for (int fd = own; child == 0 && fd < 100; fd++)
        g_assert_no_errno(fcntl(fd, F_GETFD));
    if (child == 0)
        _exit(EXIT_SUCCESS);
    await_child(child);
    g_assert_cmpint(lseek(own, 0, SEEK_END), ==, 0);
}

SCENARIO(is_seen_from_another_container)
{
    g_assert_true(mount_overlay());
    pid_t programs[] = {start_stopped(do_nothing), start_stopped(grow),
                        start_stopped(reuse_descriptors_and_grow)};
    g_assert_no_errno(unshare(CLONE_NEWIPC | CLONE_NEWPID));
    pid_t reader = fork();
    if (reader == 0) {
        for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
            assert_state(programs[i], PROF_RUN_RUNNING);
        _exit(EXIT_SUCCESS);
    }
    await_child(reader);
    g_autoptr(ProfSnapshot) all = read_all_runs();
    g_assert_cmpuint(count_calls(all->tracks, NULL), ==, 3 + 2 * NAMES);
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        end(programs[i]);
        assert_state(programs[i], PROF_RUN_DIED);
    }
    _exit(EXIT_SUCCESS); /* LeakSanitizer could not fork in the emptied pid namespace */
}

static void run_on_overlay(const char *scenario)
{
    if (skip_without_containers() || skip_if_emulated("qemu-user ignores MADV_DONTFORK"))
        return;
    g_autoptr(Program) trial = program_start("tries_an_overlay", NULL);
    if (!g_subprocess_wait_check(trial->process, NULL, NULL)) {
        g_test_skip("This kernel does not allow an overlay in a user namespace");
        return;
    }
    g_autoptr(Program) program = program_start(scenario, NULL);
    program_finish_quietly(program);
}

static void test_live_programs_and_daemons_keep_their_segments(void)
{
    run_on_overlay("outlives_crashes");
}

static void test_no_child_or_later_program_keeps_a_run_alive(void)
{
    run_on_overlay("is_outlived");
}

static void test_another_container_sees_who_is_alive(void)
{
    run_on_overlay("is_seen_from_another_container");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/overlay/live-programs-and-daemons-keep-their-segments",
             test_live_programs_and_daemons_keep_their_segments);
    test_add("/overlay/no-child-or-later-program-keeps-a-run-alive",
             test_no_child_or_later_program_keeps_a_run_alive);
    test_add("/overlay/another-container-sees-who-is-alive",
             test_another_container_sees_who_is_alive);
    return g_test_run();
}
