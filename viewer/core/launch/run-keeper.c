#include "core/launch/run-keeper.h"

#include "core/base/descriptors.h"
#include "core/base/input-errors.h"
#include "core/base/quiet-thread.h"
#include "core/launch/ended-runs.h"
#include "core/launch/handover-socket.h"
#include "core/launch/kept-run.h"
#include "segment/launcher.h"
#include "segment/ticks.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>

/* Between checks while nothing is handed over. A program with an older libprof is found only in the
 * folder, and whoever wants its events needs it before its ring is overwritten. */
#define QUIET_PERIOD_MS 100
#define SEARCHING_PERIOD_MS 10

/* A check visits every run, so the time between two is at least a multiple of its cost. */
#define CHECK_COST_FACTOR 10

/* Up to this many ended runs stay as segments, with their events, if they leave enough room. */
#define MAX_ENDED_SEGMENTS 32
#define ROOM_PER_ENDED_BYTE 8

/* No reader takes more, and one is needed for the loss of the rest. */
#define MAX_RUNS (PROF_MAX_RUNS - 1)

struct ProfRunKeeper {
    ProfHandoverSocket *socket;
    GAsyncQueue *views; /* (nullable) (element-type ProfSegmentView) */
    GThread *thread;
    gboolean is_stopped;                  /* atomic */
    int unrecorded_count, unviewed_count; /* atomic */

    GMutex mutex; /* for the rest */
    ProfLaunchFolder *folder;
    GPtrArray *runs;   /* (element-type ProfKeptRun) those that still have a segment */
    GHashTable *names; /* of every file that has been dealt with: its ProfKeptRun, or NULL */
    ProfEndedRuns *ended;
    ProfSampler *sampler; /* (nullable) */
    guint run_count;
    gboolean has_had_handover;
    int first_unrecorded_pid;
};

/* A segment's name starts with its writer's pid. */
static int pid_in_name(const char *name)
{
    return (int)CLAMP(g_ascii_strtoll(name, NULL, 10), 0, G_MAXINT32);
}

static void count_unrecorded(ProfRunKeeper *self, const char *name)
{
    if (g_atomic_int_add(&self->unrecorded_count, 1) == 0)
        self->first_unrecorded_pid = pid_in_name(name);
    g_hash_table_insert(self->names, g_strdup(name), NULL);
}

static void free_view(gpointer view)
{
    prof_segment_view_close(view);
    g_free(view);
}

static void offer_view(ProfRunKeeper *self, ProfKeptRun *run)
{
    ProfSegmentView *view = g_new(ProfSegmentView, 1);
    if (prof_kept_run_open_view(run, view)) {
        g_async_queue_push(self->views, view);
    } else {
        free_view(view);
        g_atomic_int_inc(&self->unviewed_count);
    }
}

static void show_to_sampler(ProfRunKeeper *self, ProfKeptRun *run)
{
    g_auto(ProfSegmentView) view;
    if (!prof_kept_run_open_view(run, &view))
        return;
    run->id = prof_run_id_of(&view);
    prof_sampler_add_run(self->sampler, &view, run->pid);
}

/* `fd` is (transfer full). Returns (transfer none) (nullable) the run. */
static ProfKeptRun *add_run(ProfRunKeeper *self, int fd, const char *name, int pid)
{
    if (self->run_count == MAX_RUNS) {
        close(fd);
        prof_launch_folder_remove_file(self->folder, name);
        count_unrecorded(self, name);
        return NULL;
    }
    self->run_count++;
    ProfKeptRun *run = prof_kept_run_new(fd, self->folder->first_path, name, pid);
    g_ptr_array_add(self->runs, run);
    g_hash_table_insert(self->names, g_strdup(name), run);
    if (self->sampler)
        show_to_sampler(self, run);
    if (self->views)
        offer_view(self, run);
    return run;
}

static int open_in_folder(ProfRunKeeper *self, const char *name)
{
    g_autofree char *path = g_build_filename(self->folder->first_path, name, NULL);
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static void on_handover(const ProfHandover *handover, gpointer data)
{
    ProfRunKeeper *self = data;
    self->has_had_handover = TRUE;
    ProfKeptRun *run = NULL;
    if (g_hash_table_lookup_extended(self->names, handover->name, NULL, (gpointer *)&run)) {
        if (handover->fd >= 0)
            close(handover->fd);
    } else {
        int fd = handover->fd >= 0 ? handover->fd : open_in_folder(self, handover->name);
        if (fd >= 0)
            run = add_run(self, fd, handover->name, handover->pid);
        else
            count_unrecorded(self, handover->name);
    }
    if (run)
        prof_kept_run_set_process(run, handover->pid, handover->pidfd);
    else if (handover->pidfd >= 0)
        close(handover->pidfd);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static void find_new_runs(ProfRunKeeper *self)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(self->folder->first_path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (!g_hash_table_contains(self->names, name) &&
            !g_str_has_prefix(name, PROF_ENDED_RUNS_PREFIX))
            g_ptr_array_add(found, g_strdup(name));
    /* After the listing, since a process hands its segment over before it shows the file. */
    prof_handover_socket_receive(self->socket, on_handover, self);

    g_ptr_array_sort(found, compare_names);
    for (guint i = 0; i < found->len; i++) {
        const char *name = found->pdata[i];
        if (g_str_has_suffix(name, PROF_UNRECORDED_SUFFIX))
            count_unrecorded(self, name);
        if (!prof_is_segment_path(name) || g_hash_table_contains(self->names, name))
            continue;
        int fd = open_in_folder(self, name);
        if (fd >= 0)
            add_run(self, fd, name, pid_in_name(name));
    }
}

/* Keeps the run's totals in place of its segment. Returns whether the run is finished with. */
static gboolean fold_in(ProfRunKeeper *self, ProfKeptRun *run)
{
    g_auto(ProfSegmentView) view;
    if (prof_kept_run_open_view(run, &view)) {
        view.is_read_once = true;
        prof_ended_runs_add(self->ended, &view);
        return TRUE;
    }
    /* A file that is there stays, so that whoever reads it is told what is wrong with it. */
    run->is_unreadable = prof_shared_file_is_at_its_path(run->file);
    if (!run->is_unreadable)
        count_unrecorded(self, run->name);
    return !run->is_unreadable;
}

static void drop_samples(const ProfRunKeeper *self, const ProfKeptRun *run)
{
    g_autofree char *copy = prof_run_samples_dup_path(run->id, self->folder->first_path);
    unlink(copy);
    if (!self->views)
        prof_run_samples_forget(run->id);
}

static void fold_in_runs(ProfRunKeeper *self, gboolean (*is_due)(ProfKeptRun *run))
{
    g_autoptr(GPtrArray) folded = g_ptr_array_new_with_free_func(prof_kept_run_free);
    guint left = 0;
    for (guint i = 0; i < self->runs->len; i++) {
        ProfKeptRun *run = self->runs->pdata[i];
        if (is_due(run) && fold_in(self, run))
            g_ptr_array_add(folded, run);
        else
            self->runs->pdata[left++] = run;
    }
    g_ptr_array_set_size(self->runs, (int)left);

    /* The copy first, so that the folder never lacks a run. */
    prof_ended_runs_copy_to(self->ended, self->folder, TRUE);
    for (guint i = 0; i < folded->len; i++) {
        const ProfKeptRun *run = folded->pdata[i];
        prof_launch_folder_remove_file(self->folder, run->name);
        g_hash_table_insert(self->names, g_strdup(run->name), NULL);
        if (self->sampler)
            drop_samples(self, run);
    }
}

static gboolean can_be_folded_in(ProfKeptRun *run)
{
    return run->has_ended && !run->is_unreadable && !prof_run_samples_are_pending(run->id);
}

static gboolean is_out_of_folder(ProfKeptRun *run)
{
    return !prof_shared_file_is_at_its_path(run->file);
}

/* A link lets other readers list and attach to a run that is in no folder. */
static void link_into_folder(ProfRunKeeper *self, ProfKeptRun *run)
{
    int fd = prof_shared_file_get_descriptor(run->file);
    if (fd < 0 || faccessat(self->folder->fd, run->name, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        return;
    g_autofree char *target = prof_descriptor_dup_path(fd);
    if (target && symlinkat(target, self->folder->fd, run->name) != 0)
        g_debug("Cannot link %s: %s", run->name, g_strerror(errno));
}

static void check_runs(ProfRunKeeper *self, gboolean is_final)
{
    prof_launch_folder_restore(self->folder);
    find_new_runs(self);
    for (guint i = 0; i < self->runs->len; i++)
        prof_kept_run_check(self->runs->pdata[i], is_final);
}

static void tidy_folder(ProfRunKeeper *self)
{
    guint ended_count = 0;
    uint64_t ended_bytes = 0;
    gboolean lacks_ended_run = FALSE;
    for (guint i = 0; i < self->runs->len; i++) {
        ProfKeptRun *run = self->runs->pdata[i];
        if (!can_be_folded_in(run)) {
            link_into_folder(self, run);
            continue;
        }
        ended_count++;
        ended_bytes += (uint64_t)MAX(prof_shared_file_measure(run->file), 0);
        lacks_ended_run |= is_out_of_folder(run);
    }
    if (lacks_ended_run || ended_count > MAX_ENDED_SEGMENTS ||
        ended_bytes > prof_launch_folder_measure_room(self->folder, NULL) / ROOM_PER_ENDED_BYTE)
        fold_in_runs(self, can_be_folded_in);
    else
        prof_ended_runs_copy_to(self->ended, self->folder, TRUE);
}

static gpointer keep_runs(gpointer data)
{
    ProfRunKeeper *self = data;
    /* Otherwise a handover would wake it in place of the process, just as its first zone begins. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    int period_ms = self->views ? SEARCHING_PERIOD_MS : QUIET_PERIOD_MS;
    for (gint64 due_at = 0;;) {
        prof_handover_socket_wait(self->socket, period_ms);
        g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
        if (g_atomic_int_get(&self->is_stopped))
            return NULL;
        prof_handover_socket_receive(self->socket, on_handover, self);
        period_ms = self->has_had_handover ? QUIET_PERIOD_MS : period_ms;
        if (g_get_monotonic_time() < due_at)
            continue;
        /* Processor time, since on a busy machine the wall's would put the next check far off. */
        uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
        check_runs(self, FALSE);
        gint64 cost_us = (gint64)(prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start) / 1000;
        due_at = g_get_monotonic_time() + CHECK_COST_FACTOR * cost_us;
        tidy_folder(self);
    }
}

ProfRunKeeper *prof_run_keeper_new(ProfLaunchFolder *folder, const char *socket_name,
                                   gboolean offers_views)
{
    ProfRunKeeper *self = g_new(ProfRunKeeper, 1);
    *self = (ProfRunKeeper){.socket = prof_handover_socket_new(socket_name),
                            .views = offers_views ? g_async_queue_new_full(free_view) : NULL,
                            .folder = folder,
                            .runs = g_ptr_array_new(),
                            .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .ended = prof_ended_runs_new()};
    g_mutex_init(&self->mutex);
    self->thread = prof_quiet_thread_new("keep-runs", keep_runs, self);
    return self;
}

static void stop(ProfRunKeeper *self)
{
    g_atomic_int_set(&self->is_stopped, TRUE);
    prof_handover_socket_wake(self->socket);
    g_clear_pointer(&self->thread, g_thread_join);
}

void prof_run_keeper_free(ProfRunKeeper *self)
{
    stop(self);
    g_ptr_array_set_free_func(self->runs, prof_kept_run_free);
    g_ptr_array_unref(self->runs);
    g_hash_table_unref(self->names);
    g_clear_pointer(&self->views, g_async_queue_unref);
    prof_ended_runs_free(self->ended);
    prof_handover_socket_free(self->socket);
    prof_launch_folder_free(self->folder);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

gboolean prof_run_keeper_pop_view(ProfRunKeeper *self, ProfSegmentView *view, gint64 timeout_us)
{
    g_autofree ProfSegmentView *next =
        timeout_us > 0 ? g_async_queue_timeout_pop(self->views, (guint64)timeout_us)
                       : g_async_queue_try_pop(self->views);
    if (next)
        *view = *next;
    return next != NULL;
}

guint prof_run_keeper_count_unrecorded(ProfRunKeeper *self)
{
    return (guint)g_atomic_int_get(&self->unrecorded_count);
}

guint prof_run_keeper_count_unviewed(ProfRunKeeper *self)
{
    return (guint)g_atomic_int_get(&self->unviewed_count);
}

/* Returns whether the process has a run. */
static gboolean set_ending(ProfRunKeeper *self, int pid, ProfEnding ending)
{
    gboolean has_run = FALSE;
    for (guint i = 0; i < self->runs->len; i++) {
        ProfKeptRun *run = self->runs->pdata[i];
        if (run->pid == pid)
            prof_kept_run_set_ending(run, ending);
        has_run |= run->pid == pid;
    }
    return has_run;
}

void prof_run_keeper_note_status(ProfRunKeeper *self, int pid, int wait_status)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    if (g_atomic_int_get(&self->is_stopped))
        return;
    prof_handover_socket_receive(self->socket, on_handover, self);
    ProfEnding ending = prof_ending_from_wait_status(wait_status);
    if (!set_ending(self, pid, ending)) {
        find_new_runs(self);
        set_ending(self, pid, ending);
    }
}

void prof_run_keeper_catch_up(ProfRunKeeper *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    if (!g_atomic_int_get(&self->is_stopped))
        check_runs(self, FALSE);
}

void prof_run_keeper_set_sampler(ProfRunKeeper *self, ProfSampler *sampler)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    self->sampler = sampler;
}

void prof_run_keeper_take_handovers(ProfRunKeeper *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    if (!g_atomic_int_get(&self->is_stopped))
        prof_handover_socket_receive(self->socket, on_handover, self);
}

GPtrArray *prof_run_keeper_finish(ProfRunKeeper *self)
{
    stop(self);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    check_runs(self, TRUE);
    fold_in_runs(self, is_out_of_folder);
    if (self->unrecorded_count > 0)
        prof_ended_runs_add_missing(self->ended, self->first_unrecorded_pid,
                                    (guint)self->unrecorded_count);

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < self->runs->len; i++) {
        const ProfKeptRun *run = self->runs->pdata[i];
        /* By descriptor where it can, since the folder may yet be deleted during the report. */
        g_auto(ProfSegmentView) view;
        char *path = prof_kept_run_open_view(self->runs->pdata[i], &view)
                         ? prof_descriptor_dup_path(prof_shared_file_get_descriptor(run->file))
                         : NULL;
        g_ptr_array_add(paths,
                        path ? path : g_build_filename(self->folder->first_path, run->name, NULL));
    }
    prof_ended_runs_list_paths(self->ended, self->folder, paths);
    return paths;
}

const char *prof_run_keeper_get_folder(ProfRunKeeper *self)
{
    return self->folder->path;
}

gboolean prof_run_keeper_leave_folder(ProfRunKeeper *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    return prof_ended_runs_copy_to(self->ended, self->folder, FALSE);
}

void prof_run_keeper_remove_folder(ProfRunKeeper *self)
{
    stop(self);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    prof_launch_folder_remove(self->folder);
}
