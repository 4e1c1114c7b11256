#include "core/sampling/sampled-process.h"

#include "core/base/out-of-memory.h"
#include "core/live/shared-file.h"
#include "core/sampling/proc-files.h"
#include "core/sampling/state-poller.h"

#include <fcntl.h>

/* The request lapses, so that a sampler that is killed leaves no cost behind. */
#define REQUEST_PERIOD_NS PROF_NS_PER_SECOND
#define REQUEST_LIFE_NS (10 * PROF_NS_PER_SECOND)

/* A thread with no samples gets a row only if it has run for this long, which is in the kernel. */
#define UNSAMPLED_NS 50000000

typedef struct {
    int tid;
    char name[sizeof((ProfRecord *)0)->thread_name];
    gboolean has_samples;
    ProfPolledThread polled;

    uint64_t since; /* when its state began, or 0 if that is unknown */
    ProfThreadState state;
    ProfThreadPlace place; /* where it last stopped running */
    uint64_t running_ns;   /* not yet reported */
} Thread;

ProfSampledProcess *prof_sampled_process_new(guint number, int pid, uint64_t time,
                                             const ProfClockMap *clocks)
{
    ProfSampledProcess *self = g_new(ProfSampledProcess, 1);
    *self = (ProfSampledProcess){number,
                                 pid,
                                 time,
                                 .clocks = clocks,
                                 .threads = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                 .view = {.fd = -1}};
    return self;
}

void prof_sampled_process_free(gpointer process)
{
    ProfSampledProcess *self = process;
    g_clear_pointer(&self->join, prof_zone_join_free);
    prof_segment_view_close(&self->view);
    g_hash_table_unref(self->threads);
    g_free(self->name);
    g_free(self);
}

static uint64_t ticks_at(const ProfSampledProcess *self, uint64_t time)
{
    return self->join ? prof_clock_map_to_ticks(
                            self->clocks, prof_segment_view_header(&self->view)->tick_source, time)
                      : 0;
}

static void ask_for_long_calls(ProfSampledProcess *self)
{
    uint64_t now = prof_record_now(), until = ticks_at(self, now + REQUEST_LIFE_NS);
    if (now < self->asked_at + REQUEST_PERIOD_NS || !prof_segment_view_is_at_least(&self->view, 4))
        return;
    self->asked_at = now;
    int fd = prof_shared_file_open(prof_shared_file_of(&self->view), O_RDWR);
    if (fd < 0)
        return;
    if (pwrite(fd, &until, sizeof until, offsetof(ProfSegHeader, sampled_until)) < 0)
        g_debug("Cannot ask for long calls: %s", g_strerror(errno));
    close(fd);
}

void prof_sampled_process_set_run(ProfSampledProcess *self, ProfSegmentView *view)
{
    prof_abort_if_error(prof_segment_view_share(view, &self->view));
    self->join = prof_zone_join_new(&self->view, self->pid);
    ask_for_long_calls(self);
}

void prof_sampled_process_start_round(ProfSampledProcess *self, uint64_t oldest)
{
    if (!self->join)
        return;
    prof_zone_join_start_round(self->join, ticks_at(self, oldest));
    ask_for_long_calls(self);
}

static Thread *obtain_thread(ProfSampledProcess *self, int tid)
{
    Thread *thread = g_hash_table_lookup(self->threads, GINT_TO_POINTER(tid));
    if (!thread) {
        g_hash_table_insert(self->threads, GINT_TO_POINTER(tid), thread = g_new0(Thread, 1));
        thread->tid = tid;
    }
    return thread;
}

const char *prof_sampled_process_get_thread_name(ProfSampledProcess *self, int tid)
{
    const Thread *thread = g_hash_table_lookup(self->threads, GINT_TO_POINTER(tid));
    return thread ? thread->name : NULL;
}

void prof_sampled_process_name_thread(ProfSampledProcess *self, int tid, const char *name)
{
    Thread *thread = obtain_thread(self, tid);
    if (name && name != thread->name)
        g_strlcpy(thread->name, name, sizeof thread->name);
}

static gboolean is_paused(const ProfSampledProcess *self)
{
    return self->join && prof_load(prof_segment_view_header(&self->view)->is_paused);
}

static ProfThreadPlace find_place(ProfSampledProcess *self, int tid, uint64_t time)
{
    if (!self->join || is_paused(self))
        return (ProfThreadPlace){self->join ? PROF_PLACE_PAUSED : PROF_PLACE_KNOWN, 0, 0};
    return prof_zone_join_find(self->join, tid, ticks_at(self, time));
}

static void pass_on(const ProfSampledProcess *self, const Thread *thread, ProfRecord *record,
                    GPtrArray *out)
{
    record->process = self->number;
    record->pid = self->pid;
    record->tid = thread->tid;
    record->ticks = ticks_at(self, record->time);
    memcpy(record->thread_name, thread->name, sizeof thread->name);
    if (record->place.state == PROF_PLACE_PAUSED)
        prof_record_free(record);
    else
        g_ptr_array_add(out, record);
}

static void take_sample(ProfSampledProcess *self, Thread *thread, ProfRecord *sample,
                        GPtrArray *out)
{
    if (sample->place.state == PROF_PLACE_UNKNOWN)
        sample->place = find_place(self, thread->tid, sample->time);
    else if (sample->place.root && !self->join) /* its segment is out of reach */
        sample->place = (ProfThreadPlace){PROF_PLACE_UNKNOWN, 0, 0};
    thread->has_samples = TRUE;
    pass_on(self, thread, sample, out);
}

static void add_stretch(const ProfSampledProcess *self, const Thread *thread, ProfRecord fields,
                        GPtrArray *out)
{
    fields.type = PROF_RECORD_STRETCH;
    pass_on(self, thread, prof_record_new(fields, 0), out);
}

/* A thread stays in one zone for as long as it does not run. */
static void end_stretch(const ProfSampledProcess *self, Thread *thread, uint64_t time,
                        GPtrArray *out)
{
    if (!thread->since || time <= thread->since)
        return;
    uint64_t ns = time - thread->since;
    if (thread->state == PROF_THREAD_RUNNING)
        thread->running_ns += is_paused(self) ? 0 : ns;
    else if (thread->place.root || thread->place.state == PROF_PLACE_UNKNOWN)
        add_stretch(
            self, thread,
            (ProfRecord){
                .time = thread->since, .ns = ns, .state = thread->state, .place = thread->place},
            out);
    thread->since = time;
}

/* In zones, the running time follows from their own. */
static void flush_thread(ProfSampledProcess *self, Thread *thread, uint64_t time, GPtrArray *out)
{
    end_stretch(self, thread, time, out);
    if (thread->running_ns < (thread->has_samples ? 1 : UNSAMPLED_NS))
        return;
    ProfThreadPlace place = find_place(self, thread->tid, time);
    if (place.state == PROF_PLACE_KNOWN && !place.root)
        add_stretch(self, thread,
                    (ProfRecord){.time = time, .ns = thread->running_ns, .place = place}, out);
    thread->running_ns = 0;
}

static void take_switch(ProfSampledProcess *self, Thread *thread, const ProfRecord *record,
                        GPtrArray *out)
{
    end_stretch(self, thread, record->time, out);
    thread->since = record->time;
    thread->state = record->state;
    if (record->state != PROF_THREAD_RUNNING)
        thread->place = find_place(self, thread->tid, record->time);
}

/* If the thread changed zones while it was looked at, it was hardly waiting. */
static void take_poll(ProfSampledProcess *self, const Thread *thread, ProfRecord poll,
                      GPtrArray *out)
{
    poll.place = find_place(self, thread->tid, poll.time);
    poll.time -= poll.ns / 2;
    if (poll.place.root && poll.place.zone == find_place(self, thread->tid, poll.until).zone)
        add_stretch(self, thread, poll, out);
}

void prof_sampled_process_take(ProfSampledProcess *self, ProfRecord *record, GPtrArray *out)
{
    Thread *thread = obtain_thread(self, record->tid);
    if (record->type == PROF_RECORD_SAMPLE) {
        take_sample(self, thread, record, out);
    } else if (record->type == PROF_RECORD_THREAD_EXIT) {
        flush_thread(self, thread, record->time, out);
        record->ns = thread->has_samples ? 0 : thread->running_ns;
        pass_on(self, thread, record, out);
        g_hash_table_remove(self->threads, GINT_TO_POINTER(thread->tid));
    } else {
        if (record->type == PROF_RECORD_SWITCH)
            take_switch(self, thread, record, out);
        else
            take_poll(self, thread, *record, out);
        prof_record_free(record);
    }
}

void prof_sampled_process_flush(ProfSampledProcess *self, uint64_t time, GPtrArray *out)
{
    g_autoptr(GList) threads = g_hash_table_get_values(self->threads);
    for (GList *thread = threads; thread; thread = thread->next)
        flush_thread(self, thread->data, time, out);
}

void prof_sampled_process_forget_states(ProfSampledProcess *self)
{
    g_autoptr(GList) threads = g_hash_table_get_values(self->threads);
    for (GList *thread = threads; thread; thread = thread->next)
        ((Thread *)thread->data)->since = 0;
}

void prof_sampled_process_poll(ProfSampledProcess *self, GPtrArray *records)
{
    if (!self->join)
        return;
    g_autoptr(GArray) tids = prof_zone_join_list_threads(self->join);
    for (guint i = 0; i < tids->len; i++) {
        int tid = g_array_index(tids, int, i);
        if (prof_proc_has_thread(self->pid, tid))
            prof_poll_thread(&obtain_thread(self, tid)->polled, self->pid, tid, records);
    }
}

void prof_sampled_process_find_ended_threads(ProfSampledProcess *self, GPtrArray *records)
{
    g_autoptr(GList) tids = g_hash_table_get_keys(self->threads);
    for (GList *each = tids; each; each = each->next) {
        int tid = GPOINTER_TO_INT(each->data);
        if (tid != self->pid && !prof_proc_has_thread(self->pid, tid))
            prof_records_add(
                records,
                (ProfRecord){PROF_RECORD_THREAD_EXIT, self->pid, tid, .time = prof_record_now()},
                0);
    }
}
