#include "core/sampling/sampler.h"

#include "core/base/out-of-memory.h"
#include "core/base/quiet-thread.h"
#include "core/live/run-samples.h"
#include "core/sampling/collector.h"

#include <malloc.h>

/* It varies, so that it cannot fall into step with a program's own period. */
#define MIN_PERIOD_US 5000
#define MAX_PERIOD_US 15000

#define MAX_QUEUED_BYTES (128 << 20)
#define TRIM_PERIOD_US 5000000

struct ProfSampler {
    ProfRecordSource *source; /* NULL once it has finished */
    ProfSamplerOptions options;
    ProfCollector *collector;
    ProfFiler *filer;
    GAsyncQueue *batches;
    gssize queued_bytes; /* atomic */
    GThread *collecting, *filing;
    GMutex finishing;

    GMutex mutex; /* for the rest */
    GCond stopped;
    GPtrArray *new_runs;
    gboolean is_stopping;
    gboolean is_stopped; /* the collector has seen that */
};

static void add_runs(GPtrArray *records, gpointer data)
{
    ProfSampler *self = data;
    if (self->options.find_runs)
        self->options.find_runs(self->options.data);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    g_ptr_array_extend(records, self->new_runs, NULL, NULL);
    g_ptr_array_set_size(self->new_runs, 0);
    /* In the last round, so that no run is left waiting for its samples. */
    if (self->is_stopped)
        g_clear_pointer(&self->new_runs, g_ptr_array_unref);
}

void prof_sampler_add_run(ProfSampler *self, ProfSegmentView *view, int pid)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    /* One that has samples already is a stand-in of ours. */
    if (!self->new_runs || prof_run_samples_count_versions(prof_run_id_of(view)) > 0)
        return;
    prof_run_samples_publish(prof_run_id_of(view), NULL, FALSE);
    ProfRecord *run =
        prof_records_add(self->new_runs, (ProfRecord){PROF_RECORD_RUN, .pid = pid}, 0);
    run->view = g_new(ProfSegmentView, 1);
    prof_abort_if_error(prof_segment_view_share(view, run->view));
}

static gssize measure(const GPtrArray *batch)
{
    size_t size = 0;
    for (guint i = 0; i < batch->len; i++)
        size += sizeof(ProfRecord) + ((ProfRecord *)batch->pdata[i])->size;
    return (gssize)size;
}

static void drop_samples(GPtrArray *batch)
{
    guint left = 0;
    ProfRecord loss = {.type = PROF_RECORD_LOSS};
    for (guint i = 0; i < batch->len; i++) {
        ProfRecord *record = batch->pdata[i];
        loss.count += record->type == PROF_RECORD_SAMPLE;
        if (record->type == PROF_RECORD_SAMPLE || record->type == PROF_RECORD_STRETCH)
            prof_record_free(record);
        else
            batch->pdata[left++] = record;
    }
    g_ptr_array_set_size(batch, (int)left);
    g_ptr_array_insert(batch, 0, prof_record_new(loss, 0));
}

/* Returns whether it has been stopped. */
static gboolean rest(ProfSampler *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    gint64 until = g_get_monotonic_time() + g_random_int_range(MIN_PERIOD_US, MAX_PERIOD_US);
    while (!self->is_stopping && g_cond_wait_until(&self->stopped, &self->mutex, until))
        continue;
    return self->is_stopped = self->is_stopping;
}

static gpointer collect(gpointer data)
{
    ProfSampler *self = data;
    for (gboolean is_final = FALSE; !is_final;) {
        is_final = rest(self);
        GPtrArray *batch = prof_collector_collect(self->collector, is_final);
        if (prof_load(self->queued_bytes) > MAX_QUEUED_BYTES)
            drop_samples(batch);
        prof_add(self->queued_bytes, measure(batch));
        g_async_queue_push(self->batches, batch);
    }
    g_async_queue_push(self->batches, self); /* the end */
    return NULL;
}

static gpointer file(gpointer data)
{
    ProfSampler *self = data;
    gint64 trim_at = g_get_monotonic_time() + TRIM_PERIOD_US;
    for (gpointer batch; (batch = g_async_queue_pop(self->batches)) != self;) {
        prof_add(self->queued_bytes, -measure(batch));
        prof_filer_file(self->filer, batch);
        /* Otherwise the heap would stay as large as the longest backlog of stacks made it. */
        if (g_get_monotonic_time() >= trim_at) {
            malloc_trim(0);
            trim_at = g_get_monotonic_time() + TRIM_PERIOD_US;
        }
    }
    return NULL;
}

ProfSampler *prof_sampler_new(ProfRecordSource *source, ProfSamplerOptions options)
{
    prof_run_samples_install();
    ProfSampler *self = g_new(ProfSampler, 1);
    *self = (ProfSampler){source,
                          options,
                          prof_collector_new(source, options.only_pid, add_runs, self),
                          prof_filer_new(source, options.filing),
                          g_async_queue_new(),
                          .new_runs = g_ptr_array_new()};
    g_mutex_init(&self->finishing);
    g_mutex_init(&self->mutex);
    g_cond_init(&self->stopped);
    return self;
}

void prof_sampler_start(ProfSampler *self)
{
    self->collecting = prof_quiet_thread_new("collect-samples", collect, self);
    self->filing = prof_quiet_thread_new("file-samples", file, self);
}

void prof_sampler_finish(ProfSampler *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->finishing);
    g_mutex_lock(&self->mutex);
    self->is_stopping = TRUE;
    g_cond_signal(&self->stopped);
    g_mutex_unlock(&self->mutex);
    g_clear_pointer(&self->collecting, g_thread_join);
    g_clear_pointer(&self->filing, g_thread_join);
    g_clear_pointer(&self->collector, prof_collector_free);
    if (self->source)
        self->source->free(self->source);
    self->source = NULL;
}

void prof_sampler_free(ProfSampler *self)
{
    prof_sampler_finish(self);
    prof_filer_free(self->filer);
    g_async_queue_unref(self->batches);
    g_cond_clear(&self->stopped);
    g_mutex_clear(&self->mutex);
    g_mutex_clear(&self->finishing);
    g_free(self);
}
