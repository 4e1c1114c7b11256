#include "core/sampling/collector.h"

#include "core/sampling/proc-files.h"
#include "core/sampling/sampled-process.h"

#define FLUSH_PERIOD_NS 200000000
#define CHECK_PERIOD_NS 30000000

/* Looking in /proc takes at most one part in this of a processor. */
#define COST_FACTOR 25

struct ProfCollector {
    ProfRecordSource *source;
    int only_pid;
    void (*add_runs)(GPtrArray *records, gpointer data);
    gpointer data;

    ProfClockMap clocks;
    GPtrArray *waiting;    /* records that later ones may yet come before */
    GHashTable *processes; /* by pid */
    guint process_count;
    uint64_t flush_at, check_at, poll_at;
    uint64_t oldest; /* of the records of this round */
};

ProfCollector *prof_collector_new(ProfRecordSource *source, int only_pid,
                                  void (*add_runs)(GPtrArray *records, gpointer data),
                                  gpointer data)
{
    ProfCollector *self = g_new(ProfCollector, 1);
    *self = (ProfCollector){source,
                            only_pid,
                            add_runs,
                            data,
                            .waiting = g_ptr_array_new(),
                            .processes =
                                g_hash_table_new_full(NULL, NULL, NULL, prof_sampled_process_free)};
    prof_clock_map_update(&self->clocks);
    return self;
}

void prof_collector_free(ProfCollector *self)
{
    g_ptr_array_set_free_func(self->waiting, prof_record_free);
    g_ptr_array_unref(self->waiting);
    g_hash_table_unref(self->processes);
    g_free(self);
}

static ProfSampledProcess *find(const ProfCollector *self, int pid)
{
    return g_hash_table_lookup(self->processes, GINT_TO_POINTER(pid));
}

static void end_process(ProfCollector *self, ProfSampledProcess *process, uint64_t time,
                        GPtrArray *out)
{
    prof_sampled_process_flush(process, time, out);
    prof_records_add(
        out, (ProfRecord){PROF_RECORD_EXIT, process->pid, .time = time, .process = process->number},
        0);
    g_hash_table_remove(self->processes, GINT_TO_POINTER(process->pid));
}

/* `name` and `parent` are (nullable). */
static ProfSampledProcess *start_process(ProfCollector *self, const ProfRecord *cause,
                                         const char *name, const ProfSampledProcess *parent,
                                         GPtrArray *out)
{
    ProfSampledProcess *process =
        prof_sampled_process_new(++self->process_count, cause->pid, cause->time, &self->clocks);
    process->name = g_strdup(name ? name : parent ? parent->name : "");
    prof_records_add_text(out,
                          (ProfRecord){PROF_RECORD_START, cause->pid, .time = cause->time,
                                       .process = process->number,
                                       .parent_process = parent ? parent->number : 0},
                          process->name);
    if (find(self, cause->pid))
        end_process(self, find(self, cause->pid), cause->time, out);
    g_hash_table_insert(self->processes, GINT_TO_POINTER(cause->pid), process);
    prof_sampled_process_name_thread(process, cause->pid, process->name);
    return process;
}

static void take_start(ProfCollector *self, const ProfRecord *record, GPtrArray *out)
{
    /* The timer tells of a process only with its first sample. */
    const ProfSampledProcess *known = find(self, record->pid);
    if (known && known->known_at >= record->time)
        return;
    ProfSampledProcess *process = start_process(self, record, record->bytes, NULL, out);
    if (self->source->kind == PROF_SAMPLED_BY_PERF)
        prof_sampled_process_take(process,
                                  prof_record_new((ProfRecord){PROF_RECORD_SWITCH, record->pid,
                                                               record->tid, .time = record->time},
                                                  0),
                                  out);
}

static void take_fork(ProfCollector *self, const ProfRecord *record, GPtrArray *out)
{
    ProfSampledProcess *parent = find(self, record->parent_pid);
    ProfSampledProcess *process =
        record->pid == record->parent_pid ? parent : start_process(self, record, NULL, parent, out);
    if (parent)
        prof_sampled_process_name_thread(
            process, record->tid, prof_sampled_process_get_thread_name(parent, record->parent_tid));
}

static void take_run(ProfCollector *self, ProfRecord *record, GPtrArray *out)
{
    ProfSampledProcess *process = find(self, record->pid);
    if (!process || process->join)
        process = start_process(self, record, NULL, NULL, out);
    /* A late source's START is not that of a new program. */
    process->known_at =
        MAX(process->known_at, self->source->is_late ? prof_record_now() : record->time);
    prof_sampled_process_set_run(process, record->view);
    prof_sampled_process_start_round(process, self->oldest);
    record->process = process->number;
    g_ptr_array_add(out, record);
}

static void take_loss(ProfCollector *self, ProfRecord *record, GPtrArray *out)
{
    g_autoptr(GList) processes = g_hash_table_get_values(self->processes);
    for (GList *each = processes; each; each = each->next)
        prof_sampled_process_forget_states(each->data);
    g_ptr_array_add(out, record);
}

static void take_for_process(ProfCollector *self, ProfSampledProcess *process, ProfRecord *record,
                             GPtrArray *out)
{
    ProfRecordType type = record->type;
    uint64_t time = record->time;
    if (type == PROF_RECORD_MAPPING) {
        record->process = process->number;
        g_ptr_array_add(out, record);
    } else if (type == PROF_RECORD_NAME || type == PROF_RECORD_EXIT) {
        if (type == PROF_RECORD_NAME)
            prof_sampled_process_name_thread(process, record->tid, record->bytes);
        prof_record_free(record);
    } else {
        prof_sampled_process_take(process, record, out);
    }
    if (type == PROF_RECORD_EXIT || g_hash_table_size(process->threads) == 0)
        end_process(self, process, time, out);
}

/* `record` is (transfer full). */
static void take(ProfCollector *self, ProfRecord *record, GPtrArray *out)
{
    ProfSampledProcess *process = find(self, record->pid);
    gboolean is_wanted = !self->only_pid || record->pid == self->only_pid;
    if (record->type == PROF_RECORD_LOSS) {
        take_loss(self, record, out);
    } else if (is_wanted && record->type == PROF_RECORD_RUN) {
        take_run(self, record, out);
    } else if (process && record->type != PROF_RECORD_START && record->type != PROF_RECORD_FORK) {
        take_for_process(self, process, record, out);
    } else {
        if (is_wanted && record->type == PROF_RECORD_START)
            take_start(self, record, out);
        else if (is_wanted && record->type == PROF_RECORD_FORK)
            take_fork(self, record, out);
        prof_record_free(record);
    }
}

static uint64_t next_due(uint64_t started, uint64_t cpu_time, uint64_t period)
{
    return started +
           MAX(period, (prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_time) * COST_FACTOR);
}

/* Perf events tell of each end too, unless that record is lost. */
static void look_for_ends(ProfCollector *self, const GList *processes)
{
    uint64_t now = prof_record_now(), cpu_time = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    gboolean is_timer = self->source->kind == PROF_SAMPLED_BY_TIMER;
    for (const GList *each = processes; each; each = each->next) {
        ProfSampledProcess *process = each->data;
        if (!prof_proc_is_alive(process->pid))
            prof_records_add(
                self->waiting,
                (ProfRecord){PROF_RECORD_EXIT, process->pid, .time = prof_record_now()}, 0);
        else if (is_timer)
            prof_sampled_process_find_ended_threads(process, self->waiting);
    }
    self->check_at = next_due(now, cpu_time, is_timer ? CHECK_PERIOD_NS : PROF_NS_PER_SECOND);
}

static void look_in_proc(ProfCollector *self)
{
    g_autoptr(GList) processes = g_hash_table_get_values(self->processes);
    uint64_t now = prof_record_now(), cpu_time = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (self->source->kind == PROF_SAMPLED_BY_TIMER && now >= self->poll_at) {
        for (GList *each = processes; each; each = each->next)
            prof_sampled_process_poll(each->data, self->waiting);
        self->poll_at = next_due(now, cpu_time, 0);
    }
    if (now >= self->check_at)
        look_for_ends(self, processes);
}

/* After the source, so that no record comes before the segment that it needs. */
static void add_runs(ProfCollector *self)
{
    guint first = self->waiting->len;
    self->add_runs(self->waiting, self->data);
    prof_clock_map_update(&self->clocks);
    for (guint i = first; i < self->waiting->len; i++) {
        ProfRecord *run = self->waiting->pdata[i];
        const ProfSegHeader *header = prof_segment_view_header(run->view);
        uint64_t made_at =
            prof_clock_map_to_raw(&self->clocks, header->tick_source, header->start_ticks) +
            (uint64_t)header->backdated_us * 1000;
        run->time = MIN(made_at, prof_record_now());
    }
}

static int compare_times(gconstpointer first, gconstpointer second)
{
    const ProfRecord *a = *(ProfRecord *const *)first, *b = *(ProfRecord *const *)second;
    return (a->time > b->time) - (a->time < b->time);
}

static gboolean needs_joining(const ProfRecord *record)
{
    return record->type == PROF_RECORD_SAMPLE || record->type == PROF_RECORD_SWITCH ||
           record->type == PROF_RECORD_POLL;
}

static void start_round(ProfCollector *self, uint64_t until)
{
    self->oldest = until;
    for (guint i = 0; i < self->waiting->len; i++) {
        const ProfRecord *record = self->waiting->pdata[i];
        self->oldest = needs_joining(record) ? MIN(self->oldest, record->time) : self->oldest;
    }
    /* A record may be a little late, and the calls at its time are then still wanted. */
    self->oldest -= MIN(self->oldest, CHECK_PERIOD_NS);
    g_autoptr(GList) processes = g_hash_table_get_values(self->processes);
    for (GList *each = processes; each; each = each->next)
        prof_sampled_process_start_round(each->data, self->oldest);
}

GPtrArray *prof_collector_collect(ProfCollector *self, gboolean is_final)
{
    look_in_proc(self);
    uint64_t until = self->source->drain(self->source, self->waiting, is_final);
    add_runs(self);
    until = is_final ? prof_record_now() : until;
    start_round(self, until);

    GPtrArray *out = g_ptr_array_new();
    g_ptr_array_sort(self->waiting, compare_times);
    guint taken = 0;
    while (taken < self->waiting->len && ((ProfRecord *)self->waiting->pdata[taken])->time <= until)
        take(self, self->waiting->pdata[taken++], out);
    g_ptr_array_remove_range(self->waiting, 0, taken);

    if (is_final || until >= self->flush_at) {
        g_autoptr(GList) processes = g_hash_table_get_values(self->processes);
        for (GList *each = processes; each; each = each->next)
            if (is_final)
                end_process(self, each->data, until, out);
            else
                prof_sampled_process_flush(each->data, until, out);
        self->flush_at = until + FLUSH_PERIOD_NS;
    }
    return out;
}
