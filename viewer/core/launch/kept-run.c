#include "core/launch/kept-run.h"

#include "base/atomics.h"
#include "core/base/descriptors.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#define STATUS_WAIT_US 100000

/* A mapping is as large as the segment's cap, so a few would use up a limited address space. */
static gboolean has_address_space_to_spare(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

ProfKeptRun *prof_kept_run_new(int fd, const char *folder, const char *name, int pid)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    ProfKeptRun *self = g_new(ProfKeptRun, 1);
    *self = (ProfKeptRun){.name = g_strdup(name),
                          .file = prof_shared_file_new(fd, path, pid),
                          .view = {.fd = -1},
                          .pid = pid,
                          .pidfd = -1};
    prof_shared_file_set_running(self->file, TRUE);
    if (!prof_descriptor_can_stay(fd)) {
        if (has_address_space_to_spare() && !prof_shared_file_map(self->file, &self->view, NULL))
            prof_segment_view_close(&self->view);
        prof_shared_file_close_descriptor(self->file);
    }
    return self;
}

static void close_pidfd(ProfKeptRun *self)
{
    if (self->pidfd >= 0)
        close(self->pidfd);
    self->pidfd = -1;
}

void prof_kept_run_free(gpointer data)
{
    ProfKeptRun *self = data;
    close_pidfd(self);
    prof_segment_view_close(&self->view);
    /* Other views of the run may outlast this. */
    prof_shared_file_close_descriptor(self->file);
    prof_shared_file_unref(self->file);
    g_free(self->name);
    g_free(self);
}

void prof_kept_run_set_process(ProfKeptRun *self, int pid, int pidfd)
{
    close_pidfd(self);
    self->was_handed_over = pid > 0;
    self->pid = pid;
    self->pidfd = pidfd;
    if (!prof_descriptor_is_plentiful(pidfd))
        close_pidfd(self);
}

gboolean prof_kept_run_open_view(ProfKeptRun *self, ProfSegmentView *view)
{
    return self->view.base ? prof_segment_view_share(&self->view, view) == 0
                           : prof_shared_file_map(self->file, view, NULL);
}

/* After _exit() nothing of libprof's has run. The run's last event stands in for its end. */
static void mark_as_exited(ProfKeptRun *self)
{
    g_auto(ProfSegmentView) view;
    if (!prof_segment_open_descriptor(&view, prof_shared_file_open(self->file, O_RDWR), self->name,
                                      NULL))
        return;
    g_autofree ProfRun *run = g_new0(ProfRun, 1);
    prof_run_read(run, &view);
    uint64_t ticks = MAX(run->end_ticks, run->from_ticks);
    if (run->state == PROF_RUN_DIED &&
        pwrite(view.fd, &ticks, sizeof ticks, offsetof(ProfSegHeader, exit_ticks)) < 0)
        self->ending = PROF_ENDING_UNKNOWN;
}

static gboolean has_marked_its_exit(ProfKeptRun *self)
{
    if (self->view.base)
        return prof_acquire(prof_segment_view_header(&self->view)->exit_ticks) != 0;
    uint64_t ticks = 0;
    int fd = prof_shared_file_open(self->file, O_RDONLY);
    if (fd < 0)
        return FALSE;
    ssize_t length = pread(fd, &ticks, sizeof ticks, offsetof(ProfSegHeader, exit_ticks));
    close(fd);
    return length > 0 && ticks != 0;
}

static void end(ProfKeptRun *self)
{
    self->has_ended = TRUE;
    prof_shared_file_set_running(self->file, FALSE);
}

void prof_kept_run_set_ending(ProfKeptRun *self, ProfEnding ending)
{
    if (self->ending != PROF_ENDING_UNKNOWN || ending == PROF_ENDING_UNKNOWN ||
        (!self->writer_gone_at && prof_shared_file_has_writer(self->file)))
        return;
    self->ending = ending;
    close_pidfd(self);
    if (ending == PROF_ENDING_EXITED && !has_marked_its_exit(self))
        mark_as_exited(self);
    end(self);
}

void prof_kept_run_check(ProfKeptRun *self, gboolean is_final)
{
    if (self->ending != PROF_ENDING_UNKNOWN ||
        (!self->writer_gone_at && prof_shared_file_has_writer(self->file)))
        return;
    gint64 now = g_get_monotonic_time();
    self->writer_gone_at = self->writer_gone_at ? self->writer_gone_at : now;
    ProfEnding ending = PROF_ENDING_UNKNOWN;
    if (!self->has_ended && has_marked_its_exit(self))
        ending = PROF_ENDING_EXITED;
    /* In this order, since the pidfd has the answer as soon as the zombie has gone. */
    if (ending == PROF_ENDING_UNKNOWN && !self->has_ended && self->was_handed_over)
        ending = prof_ending_from_zombie(self->pid);
    if (ending == PROF_ENDING_UNKNOWN)
        ending = prof_ending_from_pidfd(self->pidfd);
    prof_kept_run_set_ending(self, ending);
    if (is_final || now - self->writer_gone_at >= STATUS_WAIT_US)
        end(self);
}
