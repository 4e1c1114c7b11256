#include "record/run/run.h"

#include "prof.h"
#include "record/instruments/instrument-list.h"
#include "record/run/descriptions.h"
#include "record/run/overhead.h"
#include "record/store/clock.h"
#include "record/store/fiber-table.h"
#include "record/store/lock.h"
#include "record/store/names.h"
#include "record/store/segment-file.h"
#include "record/store/settings.h"
#include "record/thread/active-time.h"
#include "record/thread/notes.h"
#include "record/tracks/track.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

int prof_off_;
ProfRef prof_main_thread_name;

static bool has_segment; /* our own, or one that a child has inherited */
static bool has_exited;

static void make_run_id(uint64_t id[2])
{
    /* Early in boot, or in a sandbox, time and pid have to do. */
    if (getrandom(id, 2 * sizeof *id, GRND_NONBLOCK) != 2 * sizeof *id) {
        id[0] = prof_read_clock(CLOCK_REALTIME);
        id[1] = prof_read_clock(CLOCK_MONOTONIC) << 22 | (uint64_t)getpid();
    }
}

/* `text` must be zeroes. Returns the length. */
static size_t read_text(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t length = read(fd, text, size - 1);
    close(fd);
    return length > 0 ? (size_t)length : 0;
}

static void read_command_line(char *command, size_t size)
{
    for (size_t i = 0, length = read_text("/proc/self/cmdline", command, size); i + 1 < length; i++)
        if (!command[i])
            command[i] = ' ';
}

static ProfRef read_main_thread_name(void)
{
    char name[PROF_SYSTEM_NAME_SIZE + 1] = "";
    size_t length = read_text("/proc/self/comm", name, sizeof name);
    if (length > 0)
        name[length - 1] = '\0'; /* its line break */
    return prof_name_intern(prof_name_as_recorded(name));
}

/* The kernel has the process's start in clock ticks since boot. */
static uint32_t read_age_us(void)
{
    char status[1024] = "";
    read_text("/proc/self/stat", status, sizeof status);
    const char *field = strrchr(status, ')');
    for (int spaces = 0; field && spaces < 20; spaces++)
        field = strchr(field + 1, ' ');
    if (!field)
        return 0;
    uint64_t start_us = strtoull(field, NULL, 10) * 1000000 / (uint64_t)sysconf(_SC_CLK_TCK);
    uint64_t age_us = prof_read_clock(CLOCK_BOOTTIME) / 1000 - start_us;
    return age_us <= UINT32_MAX ? (uint32_t)age_us : 0;
}

static void backdate(ProfSegHeader *header)
{
    uint32_t age_us = read_age_us();
    uint64_t ticks = (uint64_t)(((ProfU128)age_us * 1000 << PROF_RATE_SHIFT) / header->tick_rate);
    if (ticks >= header->start_ticks)
        return;
    header->backdated_us = age_us;
    header->start_unix_ns -= (uint64_t)age_us * 1000;
    header->start_ticks -= ticks;
}

static void fill_header(ProfSegHeader *header, const uint64_t id[2])
{
    memcpy(header->magic, PROF_SEG_MAGIC, sizeof header->magic);
    header->version = PROF_SEG_VERSION;
    header->header_size = sizeof(ProfSegHeader);
    header->track_size = sizeof(ProfSegTrack);
    header->node_size = sizeof(ProfSegNode);
    header->slot_size = sizeof(ProfSegSlot);
    memcpy(header->run_id, id, sizeof header->run_id);
    header->pid = getpid();
    header->rank = prof_settings_rank();
    snprintf(header->program, sizeof header->program, "%s", program_invocation_short_name);
    gethostname(header->host, sizeof header->host - 1);
    read_command_line(header->command, sizeof header->command);
}

static bool create_run(void)
{
    /* A forked child keeps the settings that its parent read, and repeats no warning. */
    static bool is_first = true;
    if (is_first)
        prof_settings_read();
    if (prof_settings.off)
        return false;
    prof_clock_choose();

    uint64_t id[2];
    char name[64];
    make_run_id(id);
    snprintf(name, sizeof name, "%d-%016" PRIx64, getpid(), id[0]);
    /* Once our exit handler has run, nobody would remove a file. */
    if (!prof_arena_open(has_exited ? NULL : name))
        return false;

    fill_header(prof_header(), id);
    prof_names_reset();
    prof_tracks_reset();
    prof_rings_reset();
    prof_fiber_table_reset();
    prof_main_thread_name = read_main_thread_name();
    prof_clock_start();
    if (prof_settings.is_sampled)
        backdate(prof_header());
    prof_header()->overhead = prof_overhead_measure();
    prof_header()->is_paused = prof_is_paused();
    prof_descriptions_start();
    prof_notes_start();
    prof_active_time_start();
    prof_instrument_list_start();
    if (is_first)
        prof_instrument_list_turn_on(secure_getenv("PROF_INSTRUMENTS"));
    is_first = false;
    prof_file_publish();
    return true;
}

bool prof_run_is_parents(void)
{
    return prof_acquire(has_segment) && !prof_run_has_started();
}

bool prof_run_start(void)
{
    if (prof_run_has_started())
        return true;
    if (prof_load(prof_off_) || prof_run_is_parents())
        return false;
    int saved_errno = errno;
    prof_lock_between_forks();
    /* The host may have zones in its own open() or mmap(), which would come back here. */
    static bool is_starting;
    if (!has_segment && !is_starting && !prof_load(prof_off_)) {
        is_starting = true;
        if (create_run()) {
            prof_hot_path_open();
            prof_publish(has_segment, true);
        } else {
            prof_store(prof_off_, 1);
        }
        is_starting = false;
    }
    prof_unlock();
    errno = saved_errno;
    return prof_run_has_started();
}

int prof_run_error(void)
{
    return prof_settings.off ? 0 : -ENOMEM;
}

void prof_run_note_exit(void)
{
    prof_lock();
    has_exited = true;
    prof_unlock();
}

void prof_run_forget(void)
{
    has_segment = false;
}
