/* A save that does not finish leaves the old file, and nothing else. */
#include "snapshot/output/output-file.h"
#include "support/inspect.h"
#include "support/work.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* Fails the system call if its argument at `index` has any of `bits`. */
static void refuse(int number, size_t index, uint32_t bits, int error)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)number, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
                 (uint32_t)(offsetof(struct seccomp_data, args) + index * sizeof(uint64_t))),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (uint32_t)error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    g_assert_no_errno(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    g_assert_no_errno(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                            &(struct sock_fprog){G_N_ELEMENTS(filter), filter}));
}

static void imitate_file_system(void)
{
    if (g_getenv("LIKE_NFS"))
        refuse(SYS_openat, 2, O_TMPFILE & ~O_DIRECTORY, EOPNOTSUPP);
    if (g_getenv("WITHOUT_LINKS"))
        refuse(SYS_linkat, 4, UINT32_MAX, EPERM);
}

static int write_in_halves(FILE *out, void *unused G_GNUC_UNUSED)
{
    fprintf(out, "%200000s", "first half");
    fflush(out);
    checkpoint();
    fputs(", second half", out);
    return 0;
}

SCENARIO(saves)
{
    imitate_file_system();
    umask(022);
    g_assert_cmpint(prof_output_save("out/file", write_in_halves, NULL), ==, 0);
}

static Program *start_saving(const char *settings)
{
    g_mkdir("out", 0700);
    Program *program = program_start("saves", settings);
    program_await_checkpoint(program);
    return program;
}

static void finish_saving(Program *program, int mode)
{
    program_continue(program);
    program_finish_quietly(program);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents("out/file", &text, NULL, NULL));
    g_assert_cmpuint(strlen(text), ==, 200013);
    g_assert_cmpstr(g_strchug(text), ==, "first half, second half");
    GStatBuf status;
    g_assert_no_errno(g_stat("out/file", &status));
    g_assert_cmpint(status.st_mode & 0777, ==, mode);
}

static guint count_files(void)
{
    guint count = 0;
    for (g_autoptr(GDir) folder = g_dir_open("out", 0, NULL); g_dir_read_name(folder);)
        count++;
    return count;
}

static bool has_unnamed_files(void)
{
    int fd = open(".", O_TMPFILE | O_RDWR, 0600);
    return fd >= 0 && close(fd) == 0;
}

static void test_kill_9_leaves_nothing(void)
{
    if (!has_unnamed_files()) {
        g_test_skip("The temporary folder's file system lacks O_TMPFILE");
        return;
    }
    program_free(start_saving(NULL));
    g_assert_cmpuint(count_files(), ==, 0);

    g_assert_true(g_file_set_contents("out/file", "old", -1, NULL));
    program_free(start_saving(NULL));
    g_assert_cmpuint(count_files(), ==, 1);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents("out/file", &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "old");
}

static void test_every_way_gives_the_file_and_keeps_its_mode(void)
{
    static const char *const ways[] = {"", "LIKE_NFS=1", "WITHOUT_LINKS=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Program) first = start_saving(ways[i]);
        finish_saving(first, 0644);
        g_assert_no_errno(g_chmod("out/file", 0640));
        g_autoptr(Program) second = start_saving(ways[i]);
        finish_saving(second, 0640);
        g_assert_cmpuint(count_files(), ==, 1);
        g_assert_no_errno(g_unlink("out/file"));
    }
}

static void test_the_next_save_removes_only_the_files_of_the_dead(void)
{
    g_autoptr(Program) first = start_saving("LIKE_NFS=1"), living = start_saving("LIKE_NFS=1"),
                       third = start_saving("LIKE_NFS=1");
    g_assert_cmpuint(count_files(), ==, 3);
    program_kill(first);
    program_kill(third);
    g_autoptr(Program) next = start_saving("LIKE_NFS=1");
    finish_saving(next, 0644);
    g_assert_cmpuint(count_files(), ==, 2);
    finish_saving(living, 0644);
    g_assert_cmpuint(count_files(), ==, 1);
}

SCENARIO(reports)
{
    imitate_file_system();
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    execl(g_getenv("TEST_CLI"), "prof-cli", "report", "segments", "-o", "out/file.csv", NULL);
    g_assert_not_reached();
}

SCENARIO(long_paths)
{
    record_long_paths(1);
}

static bool has_begun_to_write(void)
{
    g_autoptr(GDir) folder = g_dir_open("out", 0, NULL);
    const char *name = g_dir_read_name(folder);
    g_autofree char *path = name ? g_build_filename("out", name, NULL) : NULL;
    GStatBuf status;
    return path && g_stat(path, &status) == 0 && status.st_size > 0;
}

static void test_prof_cli_removes_its_hidden_file_on_a_signal(void)
{
    prof_snapshot_free(record("long_paths", NULL));
    g_mkdir("out", 0700);
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autoptr(Program) cli = program_start("reports", "LIKE_NFS=1");
        WAIT_UNTIL(has_begun_to_write());
        g_assert_no_errno(kill(cli->pid, signals[i]));
        g_subprocess_wait(cli->process, NULL, NULL);
        /* On a stalled machine, it may have finished first. */
        if (g_unlink("out/file.csv") != 0)
            g_assert_cmpint(g_subprocess_get_term_sig(cli->process), ==, signals[i]);
        g_assert_cmpuint(count_files(), ==, 0);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/interrupted-saves/kill-9-leaves-nothing", test_kill_9_leaves_nothing);
    test_add("/interrupted-saves/every-way-gives-the-file-and-keeps-its-mode",
             test_every_way_gives_the_file_and_keeps_its_mode);
    test_add("/interrupted-saves/the-next-save-removes-only-the-files-of-the-dead",
             test_the_next_save_removes_only_the_files_of_the_dead);
    test_add("/interrupted-saves/prof-cli-removes-its-hidden-file-on-a-signal",
             test_prof_cli_removes_its_hidden_file_on_a_signal);
    return g_test_run();
}
