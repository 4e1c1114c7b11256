#include "core/base/job.h"

#define STEPS 1000

struct ProfJob {
    char *title;
    GCancellable *cancellable;
    int step, is_finished; /* atomic */
    guint part, parts;     /* only for the working thread */
};

ProfJob *prof_job_new(const char *title)
{
    ProfJob *job = g_atomic_rc_box_new0(ProfJob);
    job->title = g_strdup(title);
    job->cancellable = g_cancellable_new();
    job->parts = 1;
    return job;
}

ProfJob *prof_job_ref(ProfJob *job)
{
    return g_atomic_rc_box_acquire(job);
}

static void job_clear(gpointer job)
{
    g_free(((ProfJob *)job)->title);
    g_object_unref(((ProfJob *)job)->cancellable);
}

void prof_job_unref(ProfJob *job)
{
    g_atomic_rc_box_release_full(job, job_clear);
}

const char *prof_job_get_title(const ProfJob *job)
{
    return job->title;
}

double prof_job_get_progress(const ProfJob *job)
{
    return (double)g_atomic_int_get(&job->step) / STEPS;
}

GCancellable *prof_job_get_cancellable(const ProfJob *job)
{
    return job ? job->cancellable : NULL;
}

gboolean prof_job_report(ProfJob *job, uint64_t done, uint64_t all)
{
    if (!job)
        return TRUE;
    uint64_t steps = done < all ? STEPS * done / all : STEPS;
    g_atomic_int_set(&job->step, (int)(((uint64_t)STEPS * job->part + steps) / job->parts));
    return !g_cancellable_is_cancelled(job->cancellable);
}

void prof_job_begin_part(ProfJob *job, guint part, guint parts)
{
    if (job) {
        job->part = part;
        job->parts = parts;
    }
}

void prof_job_finish(ProfJob *job)
{
    g_atomic_int_set(&job->is_finished, TRUE);
}

gboolean prof_job_is_over(const ProfJob *job)
{
    return g_cancellable_is_cancelled(job->cancellable) || g_atomic_int_get(&job->is_finished);
}
