#include "core/doctor/host-checks.h"

#include "core/launch/launch-folder.h"
#include "segment/folder.h"
#include "segment/ticks.h"
#include "snapshot/text/units.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <linux/magic.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <sys/vfs.h>

#define TRIAL_BYTES (1 << 20)
#define AMPLE_BYTES (64 << 20)

#define CLOCK_READINGS 100000
#define SLOW_READING_NS 250

void prof_doctor_describe_host(ProfCheckup *checkup)
{
    struct utsname system = {0};
    uname(&system);
    g_autofree char *name = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    prof_checkup_add_line(checkup, "libprof %s on %s, Linux %s, %s, glibc %s, %u processors",
                          PROF_VERSION, name ? name : "an unknown system", system.release,
                          system.machine, gnu_get_libc_version(), g_get_num_processors());

    static const char *const prefixes[] = {"PROF_", "OCL_ICD_",   "OPENCL_",
                                           "POCL_", "LD_PRELOAD", "LD_LIBRARY_PATH"};
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        for (GStrv each = environment; *each; each++)
            if (g_str_has_prefix(*each, prefixes[i]))
                prof_checkup_add_line(checkup, "%s", *each);
}

/* Does what a program does to its segment. Returns 0 or an errno. */
static int try_shared_file(int folder)
{
    int fd = openat(folder, "trial", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;
    void (*previous)(int) = signal(SIGXFSZ, SIG_IGN);
    int error = posix_fallocate(fd, 0, TRIAL_BYTES);
    signal(SIGXFSZ, previous);
    if (!error) {
        void *bytes = mmap(NULL, TRIAL_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        error = bytes == MAP_FAILED ? errno : munmap(bytes, TRIAL_BYTES);
    }
    close(fd);
    return error;
}

static void describe_folder(ProfCheckup *checkup, const ProfLaunchFolder *folder,
                            const char *parent)
{
    ProfFolders folders;
    prof_folders_find(&folders);
    g_autofree char *preferred = g_canonicalize_filename(folders.paths[0], NULL);
    struct statfs system;
    gboolean is_in_memory = fstatfs(folder->fd, &system) == 0 && system.f_type == TMPFS_MAGIC;
    uint64_t room = prof_launch_folder_measure_room(folder, NULL);
    gboolean is_ideal = is_in_memory && room >= AMPLE_BYTES && g_str_equal(parent, preferred);
    prof_checkup_add(checkup, is_ideal ? PROF_CHECK_OK : PROF_CHECK_NOTE, "folder",
                     "%s, %s, with %s free", parent, is_in_memory ? "in memory" : "not in memory",
                     room == UINT64_MAX ? "all of it" : prof_format_bytes((double)room).text);
    if (!g_str_equal(parent, preferred))
        prof_checkup_add_detail(checkup, "%s comes first, but cannot be used", preferred);
    if (!is_in_memory)
        prof_checkup_add_detail(checkup, "writing to a disk can stall a program: prefer a tmpfs");
    if (room < AMPLE_BYTES)
        prof_checkup_add_detail(checkup, "that is little: a large recording would be incomplete");
}

gboolean prof_doctor_check_folder(ProfCheckup *checkup)
{
    g_autoptr(GError) error = NULL;
    ProfLaunchFolder *folder = prof_launch_folder_new(&error);
    if (!folder) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "folder", "%s. Set PROF_DIR", error->message);
        return FALSE;
    }
    g_autofree char *parent = g_path_get_dirname(folder->path);
    int reason = try_shared_file(folder->fd);
    if (reason)
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "folder",
                         "Cannot map a file of 1 MB in %s: %s. Set PROF_DIR", parent,
                         g_strerror(reason));
    else
        describe_folder(checkup, folder, parent);
    prof_launch_folder_remove(folder);
    prof_launch_folder_free(folder);
    return reason == 0;
}

/* Returns (transfer full) the text of one of the kernel's files. */
static char *read_setting(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : g_strdup("unknown");
}

/* Visits each processor twice, so that whichever is behind follows one that is ahead. */
static gboolean goes_back_between_processors(uint64_t (*read_ticks)(void))
{
    cpu_set_t allowed, one;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return FALSE;
    gboolean goes_back = FALSE;
    for (size_t i = 0; i < 2 * CPU_SETSIZE; i++) {
        if (!CPU_ISSET(i % CPU_SETSIZE, &allowed))
            continue;
        CPU_ZERO(&one);
        CPU_SET(i % CPU_SETSIZE, &one);
        uint64_t before = read_ticks();
        sched_setaffinity(0, sizeof one, &one);
        goes_back |= read_ticks() < before;
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
    return goes_back;
}

void prof_doctor_check_ticks(ProfCheckup *checkup, const char *name, uint64_t (*read_ticks)(void))
{
    gboolean goes_back = goes_back_between_processors(read_ticks);
    uint64_t began = prof_read_clock(CLOCK_THREAD_CPUTIME_ID), last = read_ticks();
    guint changes = 0;
    for (int i = 0; i < CLOCK_READINGS; i++) {
        uint64_t ticks = read_ticks();
        goes_back |= ticks < last;
        changes += ticks != last;
        last = ticks;
    }
    double cost = (double)(prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - began) / CLOCK_READINGS;
    if (goes_back)
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "clock",
                         "%s goes backwards. Try PROF_CLOCK=monotonic", name);
    else if (changes < CLOCK_READINGS / 1000)
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "clock",
                         "%s is too coarse: it changed %u times in %d readings", name, changes,
                         CLOCK_READINGS);
    else
        prof_checkup_add(checkup, cost > SLOW_READING_NS ? PROF_CHECK_NOTE : PROF_CHECK_OK, "clock",
                         "%s; a reading takes %s%s", name, prof_format_duration(cost).text,
                         cost > SLOW_READING_NS ? ", and each zone needs two" : "");
}

static uint64_t read_monotonic(void)
{
    return prof_read_clock(CLOCK_MONOTONIC);
}

void prof_doctor_check_clock(ProfCheckup *checkup)
{
    g_autofree char *source =
        read_setting("/sys/devices/system/clocksource/clocksource0/current_clocksource");
    gboolean uses_counter = g_str_equal(source, PROF_COUNTER_CLOCKSOURCE) &&
                            g_strcmp0(g_getenv("PROF_CLOCK"), "monotonic") != 0;
    g_autofree char *name =
        g_strdup_printf("%s (the kernel uses %s)",
                        uses_counter ? "the processor's counter" : "CLOCK_MONOTONIC", source);
    prof_doctor_check_ticks(checkup, name, uses_counter ? prof_read_counter : read_monotonic);
}

/* Returns 0 or an errno. */
static int try_perf_event(uint32_t type, uint64_t config)
{
    struct perf_event_attr attributes = {.type = type,
                                         .size = sizeof attributes,
                                         .config = config,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
    int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? errno : close(fd);
}

/* Never a failure: only what the user asks for needs perf events. */
void prof_doctor_check_perf(ProfCheckup *checkup)
{
    g_autofree char *level = read_setting("/proc/sys/kernel/perf_event_paranoid");
    int software = try_perf_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    int hardware = try_perf_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    if (software) {
        prof_checkup_add(checkup, PROF_CHECK_NOTE, "perf",
                         "no perf events: %s (perf_event_paranoid is %s)", g_strerror(software),
                         level);
        prof_checkup_add_detail(checkup, "they need a level of 2 or less, and no seccomp filter");
    } else {
        prof_checkup_add(checkup, hardware ? PROF_CHECK_NOTE : PROF_CHECK_OK, "perf",
                         "perf events are allowed, %s the processor's counters "
                         "(perf_event_paranoid is %s)",
                         hardware ? "but not" : "with", level);
    }
}
