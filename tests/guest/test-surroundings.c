#include "support/container.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <prof.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <unistd.h>

#define NAMES 5000
#define NOBODY 65534

static void mount_tmpfs(const char *folder, unsigned long flags)
{
    g_assert_true(enter_container(0));
    g_mkdir(folder, 0700);
    g_assert_no_errno(mount("tmpfs", folder, "tmpfs", flags, "size=512k,mode=700"));
}

static void fill_up(const char *path)
{
    static const char block[4096];
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    while (write(fd, block, sizeof block) > 0)
        continue;
    g_assert_cmpint(errno, ==, ENOSPC);
    close(fd);
}

static void assert_nothing_lost(const char *scenario, const char *settings, const char *cause)
{
    g_autofree char *all = g_strjoin(" ", "PROF_CSV=exit.csv", settings, NULL);
    g_autoptr(Program) program = program_start(scenario, all);
    program_finish_with_one_line(program, cause);
    g_autoptr(GPtrArray) rows = csv_read("exit.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "zone"), ==, NAMES);
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
    g_assert_no_errno(g_unlink("exit.csv"));
}

SCENARIO(plain)
{
    record_names(NAMES);
}

SCENARIO(full_from_the_start)
{
    mount_tmpfs("segments", 0);
    fill_up("segments/filler");
    record_names(NAMES);
    for (int i = 0; i < 3; i++) {
        pid_t child = fork();
        if (child == 0) {
            record_names(1);
            _exit(EXIT_SUCCESS);
        }
        await_child(child);
    }
}

SCENARIO(fills_later)
{
    mount_tmpfs("segments", 0);
    prof_thread_name("main");
    fill_up("segments/filler");
    record_names(NAMES);
    g_autoptr(ProfSnapshot) from_outside = read_all_runs();
    assert_losses(from_outside, "1 segment incomplete");
}

SCENARIO(read_only)
{
    mount_tmpfs("segments", MS_RDONLY);
    record_names(NAMES);
}

static void test_a_full_or_read_only_folder_loses_no_total(void)
{
    if (skip_without_containers())
        return;
    assert_nothing_lost("full_from_the_start", NULL, "No space left on device");
    assert_nothing_lost("fills_later", NULL, "cannot grow the segment: No space left on device");
    assert_nothing_lost("read_only", NULL, "Read-only file system");
}

static char *dup_shm_folder(void)
{
    return g_strdup_printf("/dev/shm/prof-%u", geteuid());
}

SCENARIO(no_runtime_dir)
{
    mount_tmpfs("/dev/shm", 0);
    record_names(1);
    g_autofree char *path = dup_own_segment_path(), *folder = dup_shm_folder();
    g_assert_true(g_str_has_prefix(path, folder));
}

static void test_without_a_runtime_dir_segments_go_to_shm(void)
{
    if (skip_without_containers())
        return;
    static const char *const settings[] = {"PROF_DIR= XDG_RUNTIME_DIR=",
                                           "PROF_DIR= XDG_RUNTIME_DIR=/no/such/folder"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(Program) program = program_start("no_runtime_dir", settings[i]);
        program_finish_quietly(program);
    }
}

static void test_a_folder_that_is_not_ours_alone_is_refused(void)
{
    g_assert_no_errno(g_mkdir("open", 0700));
    g_assert_no_errno(g_chmod("open", 0777));
    assert_nothing_lost("plain", "PROF_DIR=open", "other users can write to it");
    g_assert_no_errno(symlink("open", "link-to-open"));
    assert_nothing_lost("plain", "PROF_DIR=link-to-open", "other users can write to it");
    g_assert_no_errno(g_rmdir("open"));

    /* Only root can give a file away, and anyone else has root's folders to try. */
    g_assert_no_errno(g_mkdir("private", 0700));
    g_assert_no_errno(symlink("private", "planted"));
    if (lchown("planted", NOBODY, NOBODY) == 0)
        assert_nothing_lost("plain", "PROF_DIR=planted PROF_KEEP=1", "another user owns it");
    const char *others = chown("private", NOBODY, NOBODY) == 0 ? "private" : "/proc";
    g_assert_no_errno(symlink(others, "own-link"));
    assert_nothing_lost("plain", "PROF_DIR=own-link PROF_KEEP=1", "another user owns it");
    g_assert_no_errno(g_rmdir("private"));
}

static void test_links_among_the_segments_are_not_followed(void)
{
    ProfSegHeader header = {.magic = PROF_SEG_MAGIC};
    g_assert_true(g_file_set_contents("precious", (char *)&header, sizeof header, NULL));
    g_assert_no_errno(g_mkdir("segments", 0700));
    g_assert_no_errno(symlink("../precious", "segments/1-planted.profseg"));
    g_assert_no_errno(mkfifo("segments/2-pipe.profseg", 0600));
    g_autoptr(ProfSnapshot) snapshot = record("plain", NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, NAMES);
    g_autofree char *after = NULL;
    gsize length;
    g_assert_true(g_file_get_contents("precious", &after, &length, NULL));
    g_assert_cmpmem(after, length, &header, sizeof header);
}

static struct rlimit lower_limit(__rlimit_resource_t resource, rlim_t value)
{
    struct rlimit usual;
    getrlimit(resource, &usual);
    g_assert_no_errno(setrlimit(resource, &(struct rlimit){value, usual.rlim_max}));
    return usual;
}

static void record_under_limit(__rlimit_resource_t resource, rlim_t value, int error)
{
    struct rlimit usual = lower_limit(resource, value);
    record_names(NAMES);
    g_assert_cmpint(prof_save_csv("old.csv"), ==, -error);
    setrlimit(resource, &usual);
}

SCENARIO(few_files)
{
    record_under_limit(RLIMIT_NOFILE, 3, EMFILE);
}

SCENARIO(no_file_size)
{
    record_under_limit(RLIMIT_FSIZE, 0, EFBIG);
}

SCENARIO(small_files)
{
    record_under_limit(RLIMIT_FSIZE, 256 << 10, EFBIG);
}

SCENARIO(no_file_size_to_the_end)
{
    lower_limit(RLIMIT_FSIZE, 0);
    record_names(NAMES);
}

static void assert_old_file_is_whole(const char *path)
{
    g_autofree char *old = NULL;
    g_assert_true(g_file_get_contents(path, &old, NULL, NULL));
    g_assert_cmpstr(old, ==, "whole");
}

static void test_limits_on_files_lose_no_total(void)
{
    g_assert_true(g_file_set_contents("old.csv", "whole", -1, NULL));
    assert_nothing_lost("few_files", NULL, "Too many open files");
    assert_nothing_lost("small_files", "PROF_KEEP=1", "cannot grow the segment: File too large");
    g_autoptr(ProfSnapshot) from_outside = read_all_runs();
    assert_losses(from_outside, "1 segment incomplete");
    assert_old_file_is_whole("old.csv");
}

static void test_a_file_size_limit_of_zero_loses_no_total(void)
{
    if (skip_if_emulated("qemu-user itself writes a file to stand for /proc/self/cmdline"))
        return;
    g_assert_true(g_file_set_contents("old.csv", "whole", -1, NULL));
    assert_nothing_lost("no_file_size", NULL, "File too large");
    g_autoptr(Program) program = program_start("no_file_size_to_the_end", "PROF_CSV=old.csv");
    program_finish_with_one_line(program, "If PROF_CSV is not saved, the cause is the same");
    assert_old_file_is_whole("old.csv");
}

/* The sanitizers reserve terabytes, beside which no limit is low. */
#if !defined(__SANITIZE_ADDRESS__)
static rlim_t address_space_in_use(void)
{
    g_autofree char *pages = NULL;
    g_assert_true(g_file_get_contents("/proc/self/statm", &pages, NULL, NULL));
    return g_ascii_strtoull(pages, NULL, 10) * (rlim_t)getpagesize();
}

SCENARIO(needs_its_address_space)
{
    lower_limit(RLIMIT_AS, address_space_in_use() + (400 << 20));
    record_names(NAMES);
    g_assert_true(mmap(NULL, 350 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
                  MAP_FAILED);
}

SCENARIO(has_no_address_space)
{
    lower_limit(RLIMIT_AS, address_space_in_use());
    record_names(NAMES);
    g_assert_cmpint(prof_save_csv("saved.csv"), ==, -ENOMEM);
}

static void test_a_limit_on_address_space_stays_the_hosts(void)
{
    if (skip_if_emulated("qemu-user ignores RLIMIT_AS"))
        return;
    g_autoptr(ProfSnapshot) snapshot = record("needs_its_address_space", NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, NAMES);
    g_autoptr(Program) program = program_start("has_no_address_space", NULL);
    program_finish_with_one_line(program, "cannot map memory");
}
#endif

SCENARIO(deleted)
{
    prof_thread_name("main");
    g_autofree char *path = dup_own_segment_path();
    g_assert_no_errno(g_unlink(path));
    g_assert_true(g_file_set_contents(path, "whole", -1, NULL));
    record_names(NAMES);
    assert_old_file_is_whole(path);
}

static void test_a_deleted_segment_loses_no_total(void)
{
    assert_nothing_lost("deleted", NULL, "it has been deleted or moved");
}

SCENARIO(stderr_is_full)
{
    fcntl(STDERR_FILENO, F_SETFL, O_NONBLOCK);
    while (write(STDERR_FILENO, "x", 1) == 1)
        continue;
    fcntl(STDERR_FILENO, F_SETFL, 0);
    record_names(1);
    checkpoint();
}

static void test_a_warning_never_waits_for_stderr(void)
{
    g_autoptr(Program) program = program_start("stderr_is_full", "PROF_DIR=no/such/folder");
    program_await_checkpoint(program);
    program_continue(program);
    g_autofree char *errors = program_finish(program);
    g_assert_null(strstr(errors, "libprof"));
}

SCENARIO(unknown_counter)
{
    /* An emulator may open another folder in its place. */
    g_autofree char *link =
        g_strdup_printf("/proc/self/fd/%d", open("/sys/devices/system", O_PATH));
    g_autofree char *folder = g_file_read_link(link, NULL);
    mount_tmpfs(folder, 0);
    PROF_SCOPE("nap");
    g_usleep(2000);
}

static void test_a_counter_that_the_kernel_does_not_vouch_for_is_not_used(void)
{
    if (skip_without_containers())
        return;
    g_autoptr(ProfSnapshot) snapshot = record("unknown_counter", NULL);
    g_assert_cmpuint(snapshot->runs->tick_rate, ==, UINT64_C(1) << 32);
    g_assert_cmpuint(node_at(snapshot->tracks, "main/nap")->figures->min, >=, 2000000);
}

SCENARIO(first_in_a_container)
{
    g_assert_true(enter_container(CLONE_NEWPID));
    pid_t child = fork();
    if (child == 0) {
        record_names(1);
        checkpoint();
    } else {
        await_child(child);
    }
    _exit(EXIT_SUCCESS);
}

static void test_programs_with_one_pid_stay_apart(void)
{
    if (skip_without_containers())
        return;
    g_autoptr(Program) first = program_start("first_in_a_container", NULL);
    program_await_checkpoint(first);
    g_autoptr(Program) second = program_start("first_in_a_container", NULL);
    program_await_checkpoint(second);
    g_autoptr(ProfSnapshot) both = read_all_runs();
    g_assert_true(both->runs->pid == 1 && both->runs->next->pid == 1);
    g_assert_cmpuint(count_calls(both->tracks, NULL), ==, 2);

    g_autoptr(GError) error = NULL;
    g_assert_null(prof_lookup_resolve("1", &error));
    g_autoptr(GPtrArray) paths = prof_programs_list_segments("segments");
    assert_contains(error->message, paths->pdata[0]);
    assert_contains(error->message, paths->pdata[1]);

    program_continue(first);
    program_finish_quietly(first);
    g_autoptr(GPtrArray) programs = prof_programs_list();
    g_assert_cmpint(((ProfProgram *)programs->pdata[0])->run.state, ==, PROF_RUN_RUNNING);
    g_assert_cmpint(((ProfProgram *)programs->pdata[1])->run.state, ==, PROF_RUN_DIED);
}

SCENARIO(saves_on_a_full_disk)
{
    mount_tmpfs("disk", 0);
    g_assert_true(g_file_set_contents("disk/old.csv", "whole", -1, NULL));
    record_names(NAMES);
    g_assert_cmpint(prof_save_csv("disk/old.csv"), ==, -ENOSPC);
    assert_old_file_is_whole("disk/old.csv");
    g_autoptr(GDir) disk = g_dir_open("disk", 0, NULL);
    g_assert_cmpstr(g_dir_read_name(disk), ==, "old.csv");
    g_assert_null(g_dir_read_name(disk));
}

static void test_a_full_disk_keeps_the_old_file_and_the_segment(void)
{
    if (skip_without_containers())
        return;
    g_autoptr(Program) program = program_start("saves_on_a_full_disk", "PROF_CSV=disk/old.csv");
    program_finish_with_one_line(program, "old.csv: No space left on device. The figures are kept");
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, NAMES);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/surroundings/a-full-or-read-only-folder-loses-no-total",
             test_a_full_or_read_only_folder_loses_no_total);
    test_add("/surroundings/without-a-runtime-dir-segments-go-to-shm",
             test_without_a_runtime_dir_segments_go_to_shm);
    test_add("/surroundings/a-folder-that-is-not-ours-alone-is-refused",
             test_a_folder_that_is_not_ours_alone_is_refused);
    test_add("/surroundings/links-among-the-segments-are-not-followed",
             test_links_among_the_segments_are_not_followed);
    test_add("/surroundings/limits-on-files-lose-no-total", test_limits_on_files_lose_no_total);
    test_add("/surroundings/a-file-size-limit-of-zero-loses-no-total",
             test_a_file_size_limit_of_zero_loses_no_total);
#if !defined(__SANITIZE_ADDRESS__)
    test_add("/surroundings/a-limit-on-address-space-stays-the-hosts",
             test_a_limit_on_address_space_stays_the_hosts);
#endif
    test_add("/surroundings/a-deleted-segment-loses-no-total",
             test_a_deleted_segment_loses_no_total);
    test_add("/surroundings/a-warning-never-waits-for-stderr",
             test_a_warning_never_waits_for_stderr);
    test_add("/surroundings/a-counter-that-the-kernel-does-not-vouch-for-is-not-used",
             test_a_counter_that_the_kernel_does_not_vouch_for_is_not_used);
    test_add("/surroundings/programs-with-one-pid-stay-apart",
             test_programs_with_one_pid_stay_apart);
    test_add("/surroundings/a-full-disk-keeps-the-old-file-and-the-segment",
             test_a_full_disk_keeps_the_old_file_and_the_segment);
    return g_test_run();
}
