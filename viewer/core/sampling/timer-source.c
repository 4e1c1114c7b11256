#include "core/sampling/timer-source.h"

#include "core/sampling/proc-files.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <sys/shm.h>
#include <sys/stat.h>

#define MIN_SLOTS 256
#define SLOTS_PER_PROCESSOR 64

/* Each drain reads the memory map of each process that has samples, and is put off further if that
 * takes long. */
#define DRAIN_PERIOD_NS 30000000
#define MAX_DRAIN_PERIOD_NS 100000000
#define DRAIN_COST_FACTOR 50

/* A handler that has read the clock may be preempted before its slot is full. */
#define FILLING_NS 1000000

/* A map is taken before any code is unloaded, so each one holds for the samples since the last. */
typedef struct {
    int pid;
    int sampled_tid; /* the first thread has no map once it has ended */
    uint64_t started, address;
    uint64_t previous_map_at, map_at;
    guint map_hash;
    gboolean has_new_samples;
} Process;

typedef struct {
    ProfRecordSource source;
    ProfTimerSlots *shared;
    uint32_t slot_count;
    GHashTable *processes; /* by pid */
    uint64_t dropped, drained_until, due_at;
} TimerSource;

static Process *obtain_process(TimerSource *self, const ProfTimerSlot *slot, GPtrArray *records)
{
    Process *process = g_hash_table_lookup(self->processes, GINT_TO_POINTER(slot->pid));
    if (process && process->started >= slot->started)
        return process;
    process = g_new(Process, 1);
    *process =
        (Process){slot->pid, slot->pid, slot->started, slot->address, .map_at = slot->started};
    g_hash_table_insert(self->processes, GINT_TO_POINTER(slot->pid), process);
    g_autofree char *name = g_strndup(slot->program, sizeof slot->program);
    prof_records_add_text(
        records, (ProfRecord){PROF_RECORD_START, slot->pid, slot->pid, .time = slot->started},
        name);
    return process;
}

/* A long map comes in several parts, which have the same time. */
static void add_map(Process *process, uint64_t time, const char *text, GPtrArray *records)
{
    if (time > process->map_at) {
        process->previous_map_at = process->map_at;
        process->map_at = time;
    }
    guint hash = g_str_hash(text);
    if (hash != process->map_hash)
        prof_proc_add_mappings(records,
                               (ProfRecord){.pid = process->pid,
                                            .tid = process->pid,
                                            .time = process->previous_map_at},
                               text);
    process->map_hash = hash;
}

static void read_slot(TimerSource *self, const ProfTimerSlot *slot, GPtrArray *records)
{
    Process *process = obtain_process(self, slot, records);
    size_t size = MIN(prof_load(slot->size), sizeof slot->bytes);
    ProfRecord fields = {PROF_RECORD_EXIT, slot->pid, slot->tid, .time = slot->time};
    if (slot->type == PROF_TIMER_MAPS) {
        g_autofree char *text = g_strndup(slot->bytes, size);
        add_map(process, slot->time, text, records);
    } else if (slot->type == PROF_TIMER_SAMPLE) {
        g_autofree char *name = g_strndup(slot->thread_name, sizeof slot->thread_name);
        fields.type = PROF_RECORD_NAME;
        prof_records_add_text(records, fields, name);
        fields.type = PROF_RECORD_SAMPLE;
        fields.ns = MIN(slot->ns, 3600 * PROF_NS_PER_SECOND);
        fields.place = slot->place;
        ProfRecord *sample = prof_records_add(records, fields, sizeof slot->registers + size);
        memcpy(mempcpy(sample->bytes, slot->registers, sizeof slot->registers), slot->bytes, size);
        process->has_new_samples = TRUE;
        process->sampled_tid = slot->tid;
    } else {
        prof_records_add(records, fields, 0);
    }
}

static int compare_slots(gconstpointer first, gconstpointer second)
{
    const ProfTimerSlot *a = *(const ProfTimerSlot *const *)first,
                        *b = *(const ProfTimerSlot *const *)second;
    return (a->time > b->time) - (a->time < b->time);
}

static void read_slots(TimerSource *self, GPtrArray *records)
{
    ProfTimerSlots *shared = self->shared;
    g_autoptr(GPtrArray) full = g_ptr_array_new();
    for (uint32_t i = 0; i < self->slot_count; i++) {
        int32_t owner = prof_acquire(shared->owners[i]);
        if (owner == PROF_TIMER_SLOT_FULL)
            g_ptr_array_add(full, &shared->slots[i]);
        else if (owner != 0 && !prof_proc_is_alive(owner))
            prof_swap_if(shared->owners[i], owner, 0);
    }
    g_ptr_array_sort(full, compare_slots);
    for (guint i = 0; i < full->len; i++) {
        const ProfTimerSlot *slot = full->pdata[i];
        read_slot(self, slot, records);
        prof_publish(shared->owners[slot - shared->slots], 0);
    }
}

/* Returns whether the process has ended. */
static gboolean check_process(gpointer pid G_GNUC_UNUSED, gpointer value, gpointer data)
{
    Process *process = value;
    if (!process->has_new_samples)
        return !prof_proc_is_alive(process->pid);
    process->has_new_samples = FALSE;
    uint64_t now = prof_record_now();
    g_autofree char *map = prof_proc_dup_text(process->pid, process->pid, "maps", NULL);
    if (map && !*map) {
        g_free(map);
        map = prof_proc_dup_text(process->pid, process->sampled_tid, "maps", NULL);
    }
    /* After an exec, the map is another program's. */
    g_autofree char *own_line = g_strdup_printf("\n%" PRIx64 "-", process->address);
    if (map && strstr(map, own_line))
        add_map(process, now, map, data);
    return FALSE;
}

static uint64_t drain(ProfRecordSource *source, GPtrArray *records, gboolean is_final)
{
    TimerSource *self = (TimerSource *)source;
    uint64_t now = prof_record_now(), cpu_time = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (now < self->due_at && !is_final)
        return self->drained_until;
    read_slots(self, records);
    g_hash_table_foreach_remove(self->processes, check_process, records);

    uint64_t dropped = prof_load(self->shared->dropped);
    if (dropped > self->dropped)
        prof_records_add(
            records, (ProfRecord){PROF_RECORD_LOSS, .time = now, .count = dropped - self->dropped},
            0);
    self->dropped = dropped;
    uint64_t cost = prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_time;
    self->due_at = now + CLAMP(cost * DRAIN_COST_FACTOR, DRAIN_PERIOD_NS, MAX_DRAIN_PERIOD_NS);
    return self->drained_until = now - FILLING_NS;
}

static void source_free(ProfRecordSource *source)
{
    TimerSource *self = (TimerSource *)source;
    prof_store(self->shared->is_closed, 1);
    shmdt(self->shared);
    g_hash_table_unref(self->processes);
    g_free(self);
}

ProfRecordSource *prof_timer_source_new(GStrv *environment, GError **error)
{
    uint32_t count =
        CLAMP(g_get_num_processors() * SLOTS_PER_PROCESSOR, MIN_SLOTS, PROF_TIMER_MAX_SLOTS);
    int id = shmget(IPC_PRIVATE, sizeof(ProfTimerSlots) + count * sizeof(ProfTimerSlot), 0600);
    ProfTimerSlots *shared = id >= 0 ? shmat(id, NULL, 0) : NULL;
    int reason = errno;
    /* Linux lets others attach until the last has detached, and then nothing is left behind. */
    shmctl(id, IPC_RMID, NULL);
    if (!shared || (intptr_t)shared == -1) {
        g_set_error(error, G_IO_ERROR, g_io_error_from_errno(reason),
                    _("Cannot get System V shared memory for the samples: %s"), g_strerror(reason));
        return NULL;
    }
    struct stat namespace = {0};
    stat("/proc/self/ns/pid", &namespace);
    shared->magic = PROF_TIMER_MAGIC;
    shared->pid_namespace = namespace.st_ino;
    shared->period = PROF_SAMPLE_PERIOD_NS;
    shared->slot_count = count;
    g_autofree char *text = g_strdup_printf("%d", id);
    *environment = g_environ_setenv(*environment, PROF_TIMER_VARIABLE, text, TRUE);

    TimerSource *self = g_new(TimerSource, 1);
    *self = (TimerSource){{PROF_SAMPLED_BY_TIMER, FALSE, drain, source_free},
                          shared,
                          count,
                          .processes = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return &self->source;
}
