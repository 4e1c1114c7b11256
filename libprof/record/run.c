#include "record/run.h"

#include "prof.h"
#include "record/annotations.h"
#include "record/clock.h"
#include "record/collectors.h"
#include "record/descriptions.h"
#include "record/instrument-list.h"
#include "record/lock.h"
#include "record/names.h"
#include "record/open-zones.h"
#include "record/perf-events.h"
#include "record/readout.h"
#include "record/segment-file.h"
#include "record/settings.h"
#include "record/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

int prof_off_;

static bool has_started;
static bool has_exited;
static bool is_forked_child;

static void make_run_id(uint64_t id[2])
{
    /* Early in boot, or in a sandbox, time and pid have to do. */
    if (getrandom(id, 2 * sizeof *id, GRND_NONBLOCK) != 2 * sizeof *id) {
        id[0] = prof_read_clock(CLOCK_REALTIME);
        id[1] = prof_read_clock(CLOCK_MONOTONIC) << 22 | (uint64_t)getpid();
    }
}

static void read_command_line(char *command, size_t size)
{
    int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    ssize_t length = read(fd, command, size - 1);
    close(fd);
    for (ssize_t i = 0; i + 1 < length; i++)
        if (!command[i])
            command[i] = ' ';
}

static void describe_run(ProfSegHeader *header, const uint64_t id[2])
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

    describe_run(prof_header(), id);
    prof_names_reset();
    prof_tracks_reset();
    prof_rings_reset();
    prof_clock_start();
    prof_header()->is_paused = prof_is_paused();
    prof_descriptions_start();
    prof_notes_start();
    prof_instrument_list_start();
    prof_file_publish();
    return true;
}

bool prof_run_has_started(void)
{
    return prof_acquire(has_started);
}

bool prof_run_start(void)
{
    if (prof_run_has_started())
        return true;
    if (prof_load(prof_off_))
        return false;
    int saved_errno = errno;
    prof_lock();
    if (!has_started && !prof_off_) {
        if (create_run())
            prof_publish(has_started, true);
        else
            prof_store(prof_off_, 1);
    }
    prof_unlock();
    errno = saved_errno;
    return prof_run_has_started();
}

int prof_run_refusal(void)
{
    return prof_settings.off ? 0 : -ENOMEM;
}

static void before_fork(void)
{
    prof_lock();
    prof_open_zones_before_fork();
}

static void after_fork_in_child(void)
{
    if (has_started) {
        prof_descriptions_after_fork_in_child();
        prof_perf_events_after_fork_in_child();
        prof_open_zones_after_fork_in_child();
        prof_thread =
            (ProfThread){.last_token = prof_thread.last_token, .dropped = prof_thread.dropped};
        prof_file_forget();
        has_started = false;
    }
    is_forked_child = true;
    prof_unlock_in_child();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, prof_unlock, after_fork_in_child);
}

/* An ELF destructor runs after the host's exit handlers and static destructors, so their zones
 * count. The memory stays mapped for threads that are still running. */
__attribute__((destructor)) static void end_run(void)
{
    prof_lock();
    has_exited = true;
    prof_unlock();
    if (!prof_run_has_started())
        return;

    prof_collectors_end();
    uint64_t now = prof_clock_now();
    prof_clock_refine(now);
    prof_publish(prof_header()->exit_ticks, now);
    bool saved = prof_read_out_at_exit(is_forked_child);
    if (saved && !prof_settings.keep) {
        prof_lock();
        prof_file_remove();
        prof_unlock();
    }
}
