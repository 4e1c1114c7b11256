#include "core/sampling/filer.h"

#include "core/sampling/sample-tree.h"
#include "core/sampling/stand-in.h"
#include "core/stacks/zone-frames.h"

#define PUBLISH_PERIOD_US 250000
#define PUBLISHED_BYTES_PER_US 10
#define SAVE_PERIOD_US 1000000

/* Shorter waits are in the totals only. */
#define MIN_LISTED_WAIT_NS 20000

/* Any program has a few threads or children that end before their first sample. */
#define MIN_MISSED_NS 50000000

typedef struct {
    int pid;
    char *name;
    uint64_t started;
    ProfAddressSpace *space;
    ProfSampleTree *tree; /* (nullable) */
    ProfSamplesHeader header;
    char first_thread_name[sizeof((ProfRecord *)0)->thread_name];

    ProfSegmentView view;  /* its `base` is NULL unless the process has a segment */
    ProfStandIn *stand_in; /* (nullable) */
    ProfRunId id;          /* of either */
    gboolean is_published, has_changed;
    gint64 publish_at, save_at;
} Process;

struct ProfFiler {
    ProfFilerOptions options;
    ProfSamplesHeader header; /* what all runs have in common */
    ProfModuleCache *modules;
    GHashTable *processes; /* by number */
    GArray *published;     /* (element-type ProfRunId) */
    guint last_sampled;    /* a process's number */
    uint64_t missed_ns;    /* of threads that ended with no sample; not yet counted as a loss */
};

static void process_free(gpointer data)
{
    Process *process = data;
    prof_address_space_free(process->space);
    g_clear_pointer(&process->tree, prof_sample_tree_free);
    g_clear_pointer(&process->stand_in, prof_stand_in_free);
    prof_segment_view_close(&process->view);
    g_free(process->name);
    g_free(process);
}

ProfFiler *prof_filer_new(const ProfRecordSource *source, ProfFilerOptions options)
{
    ProfFiler *self = g_new(ProfFiler, 1);
    options.folder = g_strdup(options.folder);
    *self = (ProfFiler){
        options,
        {.source = source->kind, .period = PROF_SAMPLE_PERIOD_NS, .is_late = source->is_late != 0},
        prof_module_cache_new(),
        g_hash_table_new_full(NULL, NULL, NULL, process_free),
        .published = g_array_new(FALSE, FALSE, sizeof(ProfRunId))};
    return self;
}

void prof_filer_free(ProfFiler *self)
{
    for (guint i = 0; i < self->published->len; i++)
        prof_run_samples_forget(g_array_index(self->published, ProfRunId, i));
    g_array_unref(self->published);
    g_hash_table_unref(self->processes);
    prof_module_cache_free(self->modules);
    g_free((char *)self->options.folder);
    g_free(self);
}

static Process *find(const ProfFiler *self, guint number)
{
    return g_hash_table_lookup(self->processes, GUINT_TO_POINTER(number));
}

/* Also starts afresh after a reset. */
static void prepare_tree(const ProfFiler *self, Process *process)
{
    uint32_t generation =
        process->view.base ? prof_acquire(prof_segment_view_header(&process->view)->generation) : 0;
    if (process->tree && generation == process->header.generation)
        return;
    uint64_t waits = process->header.waits_ever +
                     (process->tree ? prof_sample_tree_count_waits(process->tree) : 0);
    g_clear_pointer(&process->tree, prof_sample_tree_free);
    process->tree = prof_sample_tree_new();
    process->header = self->header;
    process->header.generation = generation;
    process->header.waits_ever = waits;
    process->has_changed = TRUE;
    if (!process->view.base && !process->stand_in) {
        process->stand_in = prof_stand_in_new(process->pid, process->name, process->started);
        process->id = prof_stand_in_get_id(process->stand_in);
        process->publish_at = g_get_monotonic_time() + self->options.stand_in_delay_us;
    }
}

/* `ended` is 0 while the process is running. */
static void publish(ProfFiler *self, Process *process, uint64_t ended)
{
    gint64 now = g_get_monotonic_time();
    ProfRunId id = process->id;
    memcpy(process->header.run_id, id.bytes, sizeof id.bytes);
    process->header.is_final = ended != 0;
    g_autoptr(GBytes) samples = prof_sample_tree_pack(process->tree, process->header);
    gsize size = g_bytes_get_size(samples);
    if (self->options.saves_copies && (ended || now >= process->save_at)) {
        g_autofree char *path = prof_run_samples_dup_path(id, self->options.folder);
        g_file_set_contents_full(path, g_bytes_get_data(samples, NULL), (gssize)size,
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
        process->save_at = now + SAVE_PERIOD_US;
    }
    prof_run_samples_publish(id, samples, ended != 0);
    if (process->stand_in && (ended || !process->is_published))
        prof_stand_in_write(process->stand_in, self->options.folder, ended);
    if (!process->is_published)
        g_array_append_val(self->published, id);
    process->is_published = TRUE;
    process->has_changed = process->save_at != now + SAVE_PERIOD_US && self->options.saves_copies;
    process->publish_at = now + MAX(PUBLISH_PERIOD_US, (gint64)size / PUBLISHED_BYTES_PER_US);
}

static void start_process(ProfFiler *self, const ProfRecord *start)
{
    const Process *parent = find(self, start->parent_process);
    Process *process = g_new(Process, 1);
    *process =
        (Process){start->pid, g_strdup(start->bytes), start->time,
                  prof_address_space_new(self->modules, start->pid, parent ? parent->space : NULL),
                  .view = {.fd = -1}};
    g_strlcpy(process->first_thread_name, process->name, sizeof process->first_thread_name);
    g_hash_table_insert(self->processes, GUINT_TO_POINTER(start->process), process);
    if (self->options.stand_in_delay_us == 0)
        prepare_tree(self, process);
}

/* The run takes over the samples so far, unless a stand-in has been shown with them. */
static void set_run(ProfFiler *self, Process *process, ProfRecord *run)
{
    if (process->is_published) {
        publish(self, process, run->time);
        g_clear_pointer(&process->tree, prof_sample_tree_free);
    }
    g_clear_pointer(&process->stand_in, prof_stand_in_free);
    process->view = *run->view;
    process->id = prof_run_id_of(&process->view);
    g_clear_pointer(&run->view, g_free);
    process->is_published = FALSE;
    process->publish_at = 0;
    prepare_tree(self, process);
}

static uint32_t obtain_thread(Process *process, const ProfRecord *record)
{
    if (record->tid == process->pid)
        memcpy(process->first_thread_name, record->thread_name, sizeof record->thread_name);
    gboolean inherits_name =
        record->tid != process->pid && g_str_equal(record->thread_name, process->first_thread_name);
    return prof_sample_tree_obtain_thread(process->tree, record->tid, record->place.root,
                                          record->thread_name,
                                          inherits_name ? PROF_TRACK_INHERITS_NAME : 0);
}

/* How much of the time from the record's on lies before the last reset. */
static uint64_t ns_before_reset(const Process *process, const ProfRecord *record)
{
    const ProfSegHeader *header = prof_segment_view_header(&process->view);
    return header && record->ticks ? prof_ns_between(record->ticks, prof_load(header->reset_ticks),
                                                     prof_load(header->tick_rate))
                                   : 0;
}

static void file_sample(Process *process, const ProfRecord *record)
{
    const size_t registers_size = PROF_REGISTER_COUNT * sizeof(uint64_t);
    ProfStack stack;
    prof_unwind(process->space,
                (ProfStackCopy){(const uint64_t *)(const void *)record->bytes,
                                record->bytes + registers_size, record->size - registers_size},
                &stack);
    gboolean is_joined = record->place.state == PROF_PLACE_KNOWN;
    ProfRef zone = is_joined ? record->place.zone : 0;
    int own_frame = zone ? prof_stack_find_zone(&stack, process->space, &process->view, zone) : -1;
    ProfFiledSample sample = {obtain_thread(process, record),
                              zone,
                              {is_joined ? NULL : PROF_ZONE_UNKNOWN,
                               own_frame < 0 && !stack.is_whole ? PROF_BROKEN_STACK : NULL},
                              record->is_in_kernel ? PROF_IN_KERNEL : NULL,
                              &stack,
                              own_frame < 0 ? stack.count - stack.startup_count
                                            : (guint)MAX(own_frame, 1),
                              record->ns};
    process->header.unjoined += !is_joined;
    process->header.without_room += !prof_sample_tree_add(process->tree, &sample);
}

static void file_stretch(Process *process, const ProfRecord *record, uint64_t void_ns)
{
    if (record->place.state != PROF_PLACE_KNOWN) {
        process->header.lacks_waits = TRUE;
        return;
    }
    if (record->place.zone || record->state == PROF_THREAD_RUNNING)
        prof_sample_tree_add_state(process->tree, obtain_thread(process, record),
                                   record->place.zone, record->state, record->ns - void_ns);
    if (record->state != PROF_THREAD_RUNNING && record->ns >= MIN_LISTED_WAIT_NS)
        prof_sample_tree_add_wait(
            process->tree,
            (ProfSampleWait){record->ticks, record->ns, record->place.root, record->state});
}

/* The source does not say whose records they were. */
static void file_loss(ProfFiler *self, const ProfRecord *loss)
{
    g_autoptr(GList) processes = g_hash_table_get_values(self->processes);
    Process *blamed = find(self, self->last_sampled);
    for (GList *each = processes; each; each = each->next) {
        Process *process = each->data;
        process->header.lacks_waits = TRUE;
        blamed = blamed ? blamed : process;
    }
    if (!blamed)
        return;
    prepare_tree(self, blamed);
    blamed->header.dropped += loss->count;
    blamed->has_changed = TRUE;
}

/* A short process has no run, so its time is a loss of another. */
static void file_thread_exit(ProfFiler *self, Process *process, const ProfRecord *record)
{
    self->missed_ns += record->ns;
    if (process->tree)
        prof_sample_tree_end_thread(process->tree, record->tid);
    Process *blamed = process->tree ? process : find(self, self->last_sampled);
    if (!blamed || self->missed_ns < (blamed->header.missed ? 1 : MIN_MISSED_NS))
        return;
    blamed->header.missed += (uint32_t)(self->missed_ns / PROF_SAMPLE_PERIOD_NS);
    blamed->has_changed = TRUE;
    self->missed_ns %= PROF_SAMPLE_PERIOD_NS;
}

static void file_for_process(ProfFiler *self, Process *process, ProfRecord *record)
{
    if (record->type == PROF_RECORD_MAPPING) {
        prof_address_space_map(process->space, record->mapping, record->bytes);
    } else if (record->type == PROF_RECORD_RUN) {
        set_run(self, process, record);
    } else if (record->type == PROF_RECORD_EXIT) {
        if (process->tree) {
            prepare_tree(self, process);
            publish(self, process, record->time);
        }
        g_hash_table_remove(self->processes, GUINT_TO_POINTER(record->process));
    } else if (record->type == PROF_RECORD_THREAD_EXIT) {
        file_thread_exit(self, process, record);
    } else {
        prepare_tree(self, process);
        process->has_changed = TRUE;
        self->last_sampled = record->process;
        uint64_t void_ns = ns_before_reset(process, record);
        if (record->type == PROF_RECORD_SAMPLE && void_ns == 0)
            file_sample(process, record);
        else if (record->type == PROF_RECORD_STRETCH && void_ns < record->ns)
            file_stretch(process, record, void_ns);
    }
}

void prof_filer_file(ProfFiler *self, GPtrArray *records)
{
    for (guint i = 0; i < records->len; i++) {
        ProfRecord *record = records->pdata[i];
        if (record->type == PROF_RECORD_START)
            start_process(self, record);
        else if (record->type == PROF_RECORD_LOSS)
            file_loss(self, record);
        else
            file_for_process(self, find(self, record->process), record);
        prof_record_free(record);
    }
    g_ptr_array_unref(records);

    g_autoptr(GList) processes = g_hash_table_get_values(self->processes);
    gint64 now = g_get_monotonic_time();
    for (GList *each = processes; each; each = each->next) {
        Process *process = each->data;
        if (process->tree && process->has_changed && now >= process->publish_at)
            publish(self, process, 0);
    }
    prof_module_cache_trim(self->modules);
}
