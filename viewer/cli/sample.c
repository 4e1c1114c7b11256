#include "cli/sample.h"

#include "cli/event-recorder.h"
#include "core/base/descriptors.h"
#include "core/base/input-errors.h"
#include "core/discovery/source-lookup.h"
#include "core/launch/attached-sampler.h"
#include "core/live/run-set.h"
#include "core/range/subtract.h"
#include "core/sampling/proc-files.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

#define CHECK_NS 50000000

/* A signal ends the sampling early, and the report still follows. */
static void wait_for(double seconds, ProfRunSet *runs, const sigset_t *signals)
{
    gint64 end = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    for (gint64 left_us; (left_us = end - g_get_monotonic_time()) > 0 &&
                         prof_run_set_poll(runs).state == PROF_RUN_RUNNING;)
        if (sigtimedwait(signals, NULL,
                         &(struct timespec){.tv_nsec = MIN(left_us * 1000, CHECK_NS)}) > 0)
            break;
}

/* By way of a .prof file in memory, which every output can be made from. */
static gboolean write_outputs(const ProfOutputs *outputs, ProfExport content, GError **error)
{
    int fd = memfd_create("sampled.prof", MFD_CLOEXEC);
    FILE *file = fd >= 0 ? fdopen(fd, "w") : NULL;
    if (!file)
        return prof_set_invalid_data(error, "Cannot keep the samples: %s", g_strerror(errno));
    int result = prof_format_by_name("prof", NULL)->write(file, &content);
    result = result == 0 && fflush(file) != 0 ? -errno : result;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, prof_descriptor_dup_path(fd));
    gboolean ok = result != 0         ? prof_set_invalid_data(error, "Cannot keep the samples: %s",
                                                              g_strerror(-result))
                  : outputs->patterns ? prof_outputs_save(outputs, paths, PROF_DETAIL_EVENTS, error)
                                      : prof_outputs_print(outputs, paths, error);
    fclose(file);
    return ok;
}

gboolean prof_sample(const ProfOutputs *outputs, const char *source, double seconds, GError **error)
{
    int pid;
    g_autofree char *segment = prof_sample_target_resolve(source, &pid, error);
    if (!segment)
        return FALSE;
    sigset_t signals, previous;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, &previous);

    g_autoptr(ProfAttachedSampler) sampler = NULL;
    if (!prof_sample_target_is_sampled(segment) &&
        !(sampler = prof_attached_sampler_new(pid, segment, error)))
        return FALSE;
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfRunSet) runs = prof_run_set_new((ProfRunSetOptions){
        TRUE, .history = prof_event_recorder_is_needed(outputs) ? history : NULL});
    if (!prof_run_set_open(runs, sampler ? prof_attached_sampler_get_path(sampler) : segment,
                           error))
        return FALSE;
    g_autoptr(ProfSnapshot) before = prof_run_set_read(runs, NULL);
    wait_for(seconds, runs, &signals);
    if (sampler)
        prof_attached_sampler_finish(sampler);
    g_autoptr(ProfSnapshot) after = prof_run_set_read(runs, before);
    prof_run_set_finish_draining(runs);
    g_clear_pointer(&sampler, prof_attached_sampler_free);
    sigprocmask(SIG_SETMASK, &previous, NULL);

    ProfCheckpoint *start = prof_checkpoint_new(before, 0);
    g_autoptr(ProfSnapshot) range = prof_subtract_snapshot(after, start);
    prof_checkpoint_unref(start);
    /* A stand-in for a segment ends with its sampler. */
    if (!*segment && prof_proc_is_alive(pid))
        range->runs->state = PROF_RUN_RUNNING;
    return write_outputs(outputs, (ProfExport){.snapshot = range, .history = history}, error);
}
