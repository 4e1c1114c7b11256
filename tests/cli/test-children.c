/* `prof-cli run` with many processes, little room, few descriptors, and a folder that goes. With
 * "-m slow", the crowds are as large as those of real jobs. */
#include "support/cli.h"
#include "support/container.h"
#include "support/inspect.h"
#include "support/work.h"

#include <glib/gstdio.h>
#include <prof.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAMES 3000
#define RUN "run --no-opencl "

static int get_number(const char *variable)
{
    return (int)g_ascii_strtoll(g_getenv(variable), NULL, 10);
}

static void shell(const char *script)
{
    int status;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", (char *)script, NULL}, NULL, 0,
                               NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

static void fork_workers_in_turn(int count)
{
    for (int i = 0; i < count; i++) {
        pid_t child = fork();
        if (child == 0) {
            prof_record("work", 1000);
            exit(EXIT_SUCCESS);
        }
        await_child(child);
    }
}

SCENARIO(short_children)
{
    fork_workers_in_turn(get_number("COUNT"));
}

/* Each records, waits until all have, and then records enough new names to grow its segment. */
SCENARIO(live_children)
{
    int ready[2], go[2];
    if (g_getenv("PARENTS_NAMES"))
        prof_thread_name("parent");
    g_assert_no_errno(pipe(ready));
    g_assert_no_errno(pipe(go));
    for (int i = 0; i < get_number("COUNT"); i++) {
        if (fork() == 0) {
            close(go[1]);
            prof_record("work", 1000);
            g_assert_cmpint(write(ready[1], "", 1), ==, 1);
            g_assert_cmpint(read(go[0], &(char){0}, 1), ==, 0);
            record_names(get_number("LATE_NAMES"));
            exit(EXIT_SUCCESS);
        }
        g_assert_cmpint(read(ready[0], &(char){0}, 1), ==, 1);
    }
    if (g_getenv("MEANWHILE"))
        shell(g_getenv("MEANWHILE"));
    if (g_getenv("PARENTS_NAMES"))
        record_names(get_number("PARENTS_NAMES"));
    close(go[1]);
    while (wait(NULL) > 0)
        continue;
}

/* Runs $COMMAND with a tmpfs of $SIZE as the folder of segments, which it must leave empty. */
SCENARIO(in_small_folder)
{
    g_autofree char *options = g_strconcat("mode=700,size=", g_getenv("SIZE"), NULL);
    g_assert_true(enter_container(0));
    g_mkdir("segments", 0700);
    g_assert_no_errno(mount("tmpfs", "segments", "tmpfs", 0, options));
    g_auto(Result) result = cli(g_getenv("COMMAND"));
    fputs(result.errors, stderr);
    g_autoptr(GDir) left = g_dir_open("segments", 0, NULL);
    g_assert_null(g_dir_read_name(left));
    exit(result.status);
}

/* `limits` are options for ulimit. Returns what prof-cli wrote to stderr. */
static char *run_with(const char *limits, const char *variables, const char *scenario,
                      const char *size)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *command =
        g_strconcat(RUN "-o out.csv -o out.prof -- \"$0\" --scenario ", scenario, NULL);
    g_setenv("COMMAND", command, TRUE);
    g_autofree char *script = g_strdup_printf(
        "ulimit %s && SIZE=%s %s exec \"$0\" --scenario in_small_folder", limits, size, variables);
    g_autoptr(Program) program =
        program_start_command((const char *[]){"/bin/sh", "-c", script, self, NULL}, NULL);
    return program_finish(program);
}

static guint count_runs(const ProfSnapshot *snapshot, ProfRunState state)
{
    guint count = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        count += run->state == state;
    return count;
}

static void assert_all_saved(guint runs, guint calls)
{
    static const char *const files[] = {"out.csv", "out.prof"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(ProfHistory) history = prof_history_new();
        g_autoptr(ProfSnapshot) saved =
            prof_load_one(files[i], &(ProfLoadOptions){.history = history}, NULL);
        for (const ProfRun *run = saved->runs; run; run = run->next)
            g_assert_cmpuint(run->loss_count, ==, 0);
        g_assert_cmpuint(count_runs(saved, PROF_RUN_EXITED), ==, runs);
        g_assert_cmpuint(count_calls(saved->tracks, NULL), ==, calls);
        g_assert_cmpuint(history->event_count, ==, g_str_has_suffix(files[i], ".prof") ? calls : 0);
        assert_consistent(saved);
    }
}

static void assert_reported(const char *errors, guint calls)
{
    g_autofree char *row = g_strdup_printf("\n%7u  ", calls);
    assert_contains(errors, row);
    g_assert_null(strstr(errors, "libprof:"));
    g_assert_null(strstr(errors, "prof-cli:"));
}

static void test_short_children_do_not_fill_the_folder(void)
{
    if (skip_without_containers())
        return;
    guint count = g_test_slow() ? 2000 : 150;
    g_autofree char *variables = g_strdup_printf("COUNT=%u", count);
    g_autofree char *errors =
        run_with("-c 0", variables, "short_children", g_test_slow() ? "64m" : "1m");
    assert_reported(errors, count);
    assert_all_saved(count, count);
}

static void test_more_live_children_than_descriptors_or_room_are_all_there(void)
{
    if (skip_without_containers())
        return;
    guint count = g_test_slow() ? 1100 : 100;
    g_autofree char *variables = g_strdup_printf("COUNT=%u LATE_NAMES=0 PARENTS_NAMES=200", count);
    g_autofree char *errors = run_with(g_test_slow() ? "-n 1024" : "-n 96", variables,
                                       "live_children", g_test_slow() ? "64m" : "5m");
    assert_reported(errors, count);
    assert_all_saved(count + 1, count + 200);
}

static void test_children_past_the_descriptors_outlast_a_deletion_and_grow(void)
{
    if (skip_without_containers())
        return;
    g_autofree char *errors =
        run_with("-n 96", "COUNT=80 LATE_NAMES=200 MEANWHILE='rm -f $PROF_DIR/*.profseg'",
                 "live_children", "64m");
    assert_reported(errors, 80);
    assert_all_saved(80, 80 * 201);
}

static void test_watch_follows_more_programs_than_descriptors(void)
{
    g_auto(Result) result =
        cli_with("COUNT=60 LATE_NAMES=0 MEANWHILE='ulimit -n 32; \"$TEST_CLI\" report --watch "
                 "$PROF_DIR | sed /work/q'",
                 RUN "-- \"$0\" --scenario live_children");
    assert_contains(result.out, "\n     60  60.0 µs");
    g_assert_null(strstr(result.out, "died"));
}

SCENARIO(has_children_that_cannot_record)
{
    fork_workers_in_turn(1);
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    for (int i = 0; i < 2; i++) {
        pid_t child = fork();
        if (child == 0) {
            setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, limit.rlim_max});
            prof_record("work", 1000);
            _exit(EXIT_SUCCESS);
        }
        await_child(child);
    }
}

static void test_a_process_that_cannot_record_is_counted(void)
{
    g_auto(Result) result =
        cli(RUN "-o out.csv -o out.prof -- \"$0\" --scenario has_children_that_cannot_record");
    assert_contains(result.errors, "      2  process not recorded");
    assert_contains(result.errors, "The figures lack 2 of the processes");
    static const char *const files[] = {"out.csv", "out.prof"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(ProfSnapshot) saved = prof_load_one(files[i], NULL, NULL);
        g_autofree char *report = dup_as("tree", saved);
        assert_contains(report, "Losses\n      2  process not recorded");
        g_assert_cmpuint(count_calls(saved->tracks, "work"), ==, 1);
    }
}

static bool is_listed(int pid)
{
    g_autofree char *source = g_strdup_printf("%d", pid), *path = prof_lookup_resolve(source, NULL);
    return path != NULL;
}

/* One child ends before the deletion, and one starts after it. The parent outlasts it. */
SCENARIO(loses_its_folder)
{
    fork_workers_in_turn(1);
    prof_record("before", 1);
    shell(g_getenv("DELETION"));
    record_names(NAMES);
    fork_workers_in_turn(1);

    g_unsetenv("PROF_DIR");
    if (!g_getenv("XDG_RUNTIME_DIR"))
        g_setenv("PROF_DIR", "segments", TRUE);
    WAIT_UNTIL(is_listed(getpid()));
    g_assert_cmpuint(count_calls_now(&(Program){.pid = getpid()}, NULL), ==, 1 + NAMES);
}

static void test_a_deleted_folder_loses_nothing(void)
{
    g_auto(Result) result =
        cli_with("-u XDG_RUNTIME_DIR DELETION='mv segments gone && rm -r gone'",
                 RUN "-o out.csv -o out.prof -- \"$0\" --scenario loses_its_folder");
    assert_reported(result.errors, 2);
    g_assert_cmpint(result.status, ==, 0);
    assert_all_saved(3, 3 + NAMES);
    g_assert_no_errno(g_rmdir("segments"));
}

SCENARIO(logs_out)
{
    g_assert_true(enter_container(0));
    g_assert_no_errno(mount("tmpfs", "/dev/shm", "tmpfs", 0, NULL));
    g_assert_no_errno(g_mkdir("user", 0700));
    g_auto(Result) result =
        cli_with("-u PROF_DIR XDG_RUNTIME_DIR=\"$PWD/user\" DELETION='mv user gone && rm -r gone'",
                 RUN "-o out.csv -o out.prof -- \"$0\" --scenario loses_its_folder");
    assert_reported(result.errors, 2);
    g_assert_cmpint(result.status, ==, 0);
    shell("rmdir /dev/shm/*");
}

static void test_a_runtime_dir_that_goes_for_good_loses_nothing(void)
{
    if (skip_without_containers())
        return;
    g_autoptr(Program) program = program_start("logs_out", NULL);
    program_finish_quietly(program);
    assert_all_saved(3, 3 + NAMES);
}

static void test_a_program_that_cannot_hand_over_is_found_in_the_folder(void)
{
    g_auto(Result) result =
        cli_with("COUNT=50", RUN
                 "-o out.csv -o out.prof -- env -u PROF_LAUNCHER \"$0\" --scenario short_children");
    assert_reported(result.errors, 50);
    assert_all_saved(50, 50);
}

SCENARIO(a_batch_job)
{
    fork_workers_in_turn(get_number("COUNT"));
    prof_record("step", 1000);
    checkpoint();
}

/* Returns the launcher, and in `*pid` its command's. */
static Program *start_job(const char *output, const char *settings, int *pid)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    Program *launcher = program_start_command(
        (const char *[]){g_getenv("TEST_CLI"), "run", "--no-opencl", "-o", output, "--", self,
                         "--scenario", "a_batch_job", NULL},
        settings);
    g_autofree char *line = g_data_input_stream_read_line(launcher->output, NULL, NULL, NULL);
    *pid = (int)g_ascii_strtoll(line, NULL, 10);
    program_await_checkpoint(launcher);
    return launcher;
}

static void test_a_launched_program_is_listed_and_can_be_read(void)
{
    int pid;
    g_autoptr(Program) launcher = start_job("out.csv", "COUNT=0", &pid);
    g_auto(Result) list = cli("list");
    g_autofree char *row = g_strdup_printf("%d  running", pid);
    assert_contains(list.out, row);
    g_assert_cmpstr(list.errors, ==, "");
    g_auto(Result) by_name = cli("report test-children");
    assert_contains(by_name.out, "step [span]");
    g_assert_cmpuint(count_calls_now(&(Program){.pid = pid}, "step"), ==, 1);
    program_continue(launcher);
    g_free(program_finish(launcher));
    assert_refused("list", 0, "No program is using libprof");
}

static gboolean has_folded_runs(int pid)
{
    g_autofree char *path = program_dup_segment_path(&(Program){.pid = pid});
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) segments = prof_programs_list_segments(folder);
    return segments->len <= 1 + 32;
}

static ProfRunState state_of(int pid)
{
    g_autoptr(ProfSnapshot) snapshot = program_read(&(Program){.pid = pid});
    return snapshot->runs->state;
}

static void test_a_killed_launcher_leaves_every_run(void)
{
    int pid;
    g_autoptr(Program) launcher = start_job("out.csv", "COUNT=80", &pid);
    WAIT_UNTIL(has_folded_runs(pid));
    program_kill(launcher);
    g_assert_cmpint(state_of(pid), ==, PROF_RUN_RUNNING);
    program_continue(launcher);
    WAIT_UNTIL(state_of(pid) == PROF_RUN_EXITED);

    g_auto(Result) list = cli("list");
    g_autofree char *row = g_strdup_printf("%d  exited", pid);
    assert_contains(list.out, row);
    assert_contains(list.errors, "left a recording. Until you delete it, read it with: prof-cli "
                                 "report segments/run-");
    g_auto(Result) report = cli("report segments/run-*");
    assert_contains(report.out, "\n     80  80.0 µs");
    assert_contains(report.out, "step [span]");
}

static void test_launchers_that_take_one_name_keep_both_files(void)
{
    int pids[2];
    g_autoptr(Program) first = start_job("run-%r.csv", "COUNT=0", &pids[0]);
    g_autoptr(Program) second = start_job("run-%r.csv", "COUNT=0", &pids[1]);
    g_usleep(20000); /* a file's time can be a tick behind the clock */
    program_continue(first);
    g_autofree char *first_said = program_finish(first);
    program_continue(second);
    g_autofree char *second_said = program_finish(second);
    g_assert_null(strstr(first_said, "prof-cli:"));
    assert_contains(second_said, "that file is now “");
    g_autoptr(ProfSnapshot) moved = prof_load_one("run-0.csv.1", NULL, NULL);
    g_autoptr(ProfSnapshot) last = prof_load_one("run-0.csv", NULL, NULL);
    g_assert_true(moved->runs->pid == pids[0] && last->runs->pid == pids[1]);

    g_auto(Result) rerun =
        cli_with("COUNT=1", RUN "-o run-%r.csv -- \"$0\" --scenario short_children");
    assert_reported(rerun.errors, 1);
    g_assert_false(g_file_test("run-0.csv.2", G_FILE_TEST_EXISTS));
}

static pid_t fork_leaver(const char *name, int signal_number)
{
    pid_t child = fork();
    if (child == 0) {
        prof_record(name, 1);
        raise(signal_number);
        _exit(EXIT_SUCCESS);
    }
    return child;
}

SCENARIO(leaves_workers)
{
    waitpid(fork_leaver("reaped", 0), NULL, 0);
    waitpid(fork_leaver("killed", SIGKILL), NULL, 0);
    waitid(P_PID, (id_t)fork_leaver("orphan", 0), &(siginfo_t){0}, WEXITED | WNOWAIT);
    prof_record("command", 1);
    _exit(3);
}

/* A launcher can take a pidfd of a process that has gone only since Linux 6.16. */
static bool can_know_status_of_reaped(void)
{
    struct utsname system;
    return uname(&system) == 0 && strverscmp(system.release, "6.16") >= 0;
}

static void test_a_process_that_leaves_by_exit_has_not_died(void)
{
    g_auto(Result) result = cli(RUN "-o out.csv -o out.prof -- \"$0\" --scenario leaves_workers");
    g_assert_cmpint(result.status, ==, 3);
    g_auto(Result) converted = cli("report out.prof -o converted.csv");
    g_assert_cmpint(converted.status, ==, 0);
    static const char *const files[] = {"out.csv", "converted.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GPtrArray) rows = csv_read(files[i]);
        assert_cells(rows, "command", "state=exited");
        assert_cells(rows, "orphan", "state=exited");
        assert_cells(rows, "killed", "state=died");
        if (can_know_status_of_reaped())
            assert_cells(rows, "reaped", "state=exited");
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/children/short-children-do-not-fill-the-folder",
             test_short_children_do_not_fill_the_folder);
    test_add("/children/more-live-children-than-descriptors-or-room-are-all-there",
             test_more_live_children_than_descriptors_or_room_are_all_there);
    if (g_test_slow())
        return g_test_run();
    test_add("/children/children-past-the-descriptors-outlast-a-deletion-and-grow",
             test_children_past_the_descriptors_outlast_a_deletion_and_grow);
    test_add("/children/watch-follows-more-programs-than-descriptors",
             test_watch_follows_more_programs_than_descriptors);
    test_add("/children/a-process-that-cannot-record-is-counted",
             test_a_process_that_cannot_record_is_counted);
    test_add("/children/a-deleted-folder-loses-nothing", test_a_deleted_folder_loses_nothing);
    test_add("/children/a-runtime-dir-that-goes-for-good-loses-nothing",
             test_a_runtime_dir_that_goes_for_good_loses_nothing);
    test_add("/children/a-program-that-cannot-hand-over-is-found-in-the-folder",
             test_a_program_that_cannot_hand_over_is_found_in_the_folder);
    test_add("/children/a-launched-program-is-listed-and-can-be-read",
             test_a_launched_program_is_listed_and_can_be_read);
    test_add("/children/a-killed-launcher-leaves-every-run",
             test_a_killed_launcher_leaves_every_run);
    test_add("/children/launchers-that-take-one-name-keep-both-files",
             test_launchers_that_take_one_name_keep_both_files);
    test_add("/children/a-process-that-leaves-by-exit-has-not-died",
             test_a_process_that_leaves_by_exit_has_not_died);
    return g_test_run();
}
