#include "core/formats/import/trace-import.h"

#include "base/hash.h"
#include "core/base/call-sum.h"
#include "core/base/display-format.h"
#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/import/imported.h"
#include "core/formats/import/trace-events.h"
#include "segment/buckets.h"
#include "snapshot/output/wording.h"

#include <glib/gi18n.h>

/* Many writers round to whole µs, so a call can seem to stick out of its caller by this much. */
#define ROUNDING_NS 1000
#define EVENTS_PER_STEP 4096

typedef struct {
    ProfRun *run;
    ProfHistory *history; /* (nullable) */
    guint number_in_history, path_count;
    uint64_t too_deep;
} Run;

typedef struct {
    uint32_t key; /* its name and kind */
    struct Path *path;
} Child;

typedef struct Path {
    Child *children; /* (nullable) a hash table, which is quicker than the tree's */
    uint32_t child_count, child_room;
    ProfKind kind;
    ProfRef ref;
    ProfSeries *series; /* (nullable) */
    ProfCallSum sum;
    ProfValues values;
    Run *run;
    ProfNode *node;
} Path;

typedef struct {
    Path *path;
    ProfTimestamp end;
} OpenZone;

typedef struct {
    Path *thread, *device; /* (nullable) */
    GArray *zones;         /* (element-type OpenZone) */
} Track;

typedef struct {
    const ProfTraceImport *options;
    ProfTraceEvents *all;
    ProfTree *tree;
    Track *tracks;
    GPtrArray *paths;
    uint64_t done, overlaps;
} Importer;

static void path_free(gpointer path)
{
    prof_call_sum_clear(&((Path *)path)->sum);
    g_free(((Path *)path)->children);
    g_free(path);
}

static Path *add_path(Importer *self, Run *run, ProfNode *node, const Path *parent)
{
    Path *path = g_new(Path, 1);
    *path = (Path){.run = run,
                   .node = node,
                   .ref = ++run->path_count * PROF_NODE_ALIGNMENT,
                   .kind = node->kind};
    if (run->history) {
        path->series =
            prof_history_add_series(run->history, (ProfOrigin){run->number_in_history, path->ref},
                                    node->kind, node->name, parent ? parent->series : NULL);
        path->series->lane->label = parent ? path->series->lane->label : path->series->name;
    }
    g_ptr_array_add(self->paths, path);
    return path;
}

/* The child's place, or a free one. The table must have room. */
static Child *find_place(const Path *parent, uint32_t key)
{
    for (uint32_t at = prof_hash_to_bits(key, 32);; at++) {
        Child *child = &parent->children[at & (parent->child_room - 1)];
        if (child->key == key || !child->path)
            return child;
    }
}

static void make_room(Path *parent)
{
    g_autofree Child *old = parent->children;
    uint32_t old_room = old ? parent->child_room : 0;
    parent->child_room = MAX(2 * old_room, 2);
    parent->children = g_new0(Child, parent->child_room);
    for (uint32_t i = 0; i < old_room; i++)
        if (old[i].path)
            *find_place(parent, old[i].key) = old[i];
}

static Path *obtain_child(Importer *self, Path *parent, ProfKind kind, uint32_t name)
{
    uint32_t key = name << 8 | kind;
    Path *path = parent->children ? find_place(parent, key)->path : NULL;
    if (path)
        return path;
    if (4 * ++parent->child_count > 3 * parent->child_room || !parent->children)
        make_room(parent);
    ProfNode *node = prof_tree_child(self->tree, parent->node, kind, self->all->names->pdata[name]);
    path = add_path(self, parent->run, prof_abort_if_null(node), parent);
    *find_place(parent, key) = (Child){key, path};
    return path;
}

/* Returns the zone that a call begins in. `*fits` is whether it ends in there too. */
static Path *find_parent(Track *track, ProfInterval call, gboolean *fits)
{
    for (GArray *zones = track->zones; zones->len > 0; zones->len--) {
        OpenZone outer = g_array_index(zones, OpenZone, zones->len - 1);
        int64_t inside = outer.end - call.from, outside = call.to - outer.end;
        if (inside > 0 && (inside > ROUNDING_NS || inside > outside)) {
            *fits = outside <= ROUNDING_NS;
            return outer.path;
        }
    }
    *fits = TRUE;
    return track->thread;
}

static void add_to_history(const Path *path, const ProfTraceEvent *event, ProfInterval call)
{
    ProfHistory *history = path->run->history;
    ProfSeries *series = path->series;
    ProfLane *lane = series->lane;
    ProfRowEvent stored = {.end = call.to, .ns = event->ns, .series = series->number};
    prof_lane_note_end(lane, series->row, call.to);
    if (event->type == PROF_EVENT_OPEN_CALL) {
        g_array_append_vals(lane->open_zones, &(ProfOpenZone){series->number, call.from}, 1);
    } else if (prof_kind_is_command(path->kind)) {
        guint queue = prof_lane_queue_number(lane, event->track);
        prof_history_add_call(history,
                              prof_lane_obtain_vacant_row(lane, PROF_ROW_COMMANDS, queue, call),
                              stored, &(ProfCommandExtra){0}, sizeof(ProfCommandExtra));
        prof_history_add_busy(history, lane, call);
    } else {
        ProfRow *row =
            series->row ? series->row : prof_history_iteration_row(history, lane, series);
        prof_history_add_call(
            history, row ? row : prof_lane_obtain_vacant_row(lane, PROF_ROW_SPANS, 0, call), stored,
            NULL, 0);
    }
}

/* NULL if it is too deep. */
static Path *file_call(Importer *self, const ProfTraceEvent *event, ProfInterval call)
{
    Track *track = &self->tracks[event->track];
    if (prof_kind_is_command(event->kind))
        return obtain_child(self, track->device, event->kind, event->name);
    if (event->kind == PROF_KIND_COUNTER)
        return obtain_child(self, track->thread, event->kind, event->name);
    gboolean fits, is_zone = event->kind == PROF_KIND_ZONE;
    Path *parent = find_parent(track, is_zone ? call : (ProfInterval){call.from, call.from}, &fits);
    if (track->zones->len == PROF_MAX_DEPTH) {
        parent->run->too_deep++;
        return NULL;
    }
    fits |= event->type == PROF_EVENT_OPEN_CALL;
    self->overlaps += !fits;
    Path *path = obtain_child(self, parent, fits ? event->kind : PROF_KIND_SPAN, event->name);
    if (path->kind == PROF_KIND_ZONE)
        g_array_append_vals(track->zones, &(OpenZone){path, call.to}, 1);
    return path;
}

static void add_to_figures(Path *path, const ProfTraceEvent *event, ProfInterval call)
{
    ProfFigures *figures = &path->sum.figures;
    if (event->type == PROF_EVENT_VALUE) {
        double value = event->value;
        prof_values_merge(&path->values,
                          &(ProfValues){1, value, value, value, ++figures->count, value, 0});
    } else if (event->type == PROF_EVENT_OPEN_CALL) {
        figures->open_calls++;
        figures->open += (uint64_t)event->ns;
    } else {
        figures->first = figures->has_first ? figures->first : (uint64_t)event->ns;
        figures->has_first = true;
        prof_call_sum_add(&path->sum, (uint64_t)event->ns, prof_bucket_precision(path->kind, 0),
                          path->kind == PROF_KIND_SPAN ? call.to : call.from);
    }
}

static gboolean add_event(const ProfTraceEvent *event, gpointer data, GError **error)
{
    Importer *self = data;
    ProfTimestamp begin = event->at - self->all->extent.from;
    ProfInterval call = {begin, begin + (event->type == PROF_EVENT_VALUE ? 0 : event->ns)};
    Path *path = file_call(self, event, call);
    if (path)
        add_to_figures(path, event, call);
    if (path && path->series)
        add_to_history(path, event, call);
    if (++self->done % EVENTS_PER_STEP == 0) {
        ProfJob *job = self->options->job;
        if (self->options->history)
            prof_history_trim(self->options->history);
        if (!prof_job_report(job, 2 * self->all->count + self->done, 3 * self->all->count) &&
            g_cancellable_set_error_if_cancelled(prof_job_get_cancellable(job), error))
            return FALSE;
    }
    return self->paths->len <= PROF_MAX_PATHS ||
           prof_set_invalid_data(error, _("there are more than %d paths"), PROF_MAX_PATHS);
}

/* Threads of one name get numbers. A device's queues share a root. */
static Path *obtain_root(Importer *self, Run *run, GHashTable *roots,
                         const ProfImportedTrack *track, ProfKind kind)
{
    char buffer[PROF_TEXT_SIZE];
    gboolean is_number = !track->tid[strspn(track->tid, "0123456789")];
    g_autofree char *text = g_strdup(track->name ? track->name
                                     : is_number ? prof_kind_name(kind)
                                                 : track->tid);
    char *queue = kind == PROF_KIND_DEVICE ? g_strrstr(text, ", queue ") : NULL;
    const char *name = prof_imported_name(
        text, MIN(queue ? (size_t)(queue - text) : strlen(text), PROF_MAX_NAME / 2), buffer);
    g_autofree char *group =
        kind == PROF_KIND_THREAD ? prof_imported_dup_group(name) : g_strdup(name);
    g_autofree char *key = g_strdup_printf("%d %s", kind, group);
    GPtrArray *namesakes = g_hash_table_lookup(roots, key);
    if (!namesakes)
        g_hash_table_insert(roots, g_strdup(key), namesakes = g_ptr_array_new());
    if (kind == PROF_KIND_DEVICE && namesakes->len > 0)
        return namesakes->pdata[0];
    g_autofree char *label =
        namesakes->len > 0 ? g_strdup_printf("%s #%u", group, namesakes->len + 1) : g_strdup(group);
    Path *root = add_path(self, run,
                          prof_imported_track_new(self->tree, run->run, kind, label, group), NULL);
    g_ptr_array_add(namesakes, root);
    return root;
}

static gboolean has_events(const ProfImportedProcess *process)
{
    for (guint i = 0; i < process->tracks->len; i++) {
        const ProfImportedTrack *track = process->tracks->pdata[i];
        if (track->has_zones || track->has_commands)
            return TRUE;
    }
    return FALSE;
}

static void start_run(Importer *self, Run *run, const ProfImportedProcess *process,
                      guint *history_runs)
{
    guint64 pid;
    gboolean has_pid = g_ascii_string_to_unsigned(process->pid, 10, 0, G_MAXINT32, &pid, NULL);
    const char *name = process->name               ? process->name
                       : has_pid || !*process->pid ? "trace"
                                                   : process->pid;
    g_autofree char *labelled =
        process->label ? g_strdup_printf("%s, %s", name, process->label) : NULL;
    run->run = prof_imported_run_new(labelled ? labelled : name);
    run->run->pid = has_pid ? (int32_t)pid : -1;
    run->run->lacks_elapsed = false;
    run->run->end_ticks = run->run->elapsed =
        (uint64_t)(self->all->extent.to - self->all->extent.from);
    prof_abort_if_false(
        prof_run_add_loss(run->run, PROF_LOSS_STRAY_END, NULL, process->stray_ends));
    const ProfTraceImport *options = self->options;
    if (options->history && (!options->wants || options->wants(run->run, options->data))) {
        run->history = options->history;
        ProfHistoryRun *kept =
            prof_history_obtain_run(run->history, run->number_in_history = (*history_runs)++);
        kept->pid = run->run->pid;
        kept->rank = -1;
        prof_history_set_now(run->history, kept, (ProfTimestamp)run->run->elapsed);
    }
    g_autoptr(GHashTable) roots =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < process->tracks->len; i++) {
        const ProfImportedTrack *track = process->tracks->pdata[i];
        self->tracks[track->number] = (Track){
            track->has_zones ? obtain_root(self, run, roots, track, PROF_KIND_THREAD) : NULL,
            track->has_commands ? obtain_root(self, run, roots, track, PROF_KIND_DEVICE) : NULL,
            g_array_new(FALSE, FALSE, sizeof(OpenZone))};
    }
}

static void fill_tree(Importer *self)
{
    for (guint i = 0; i < self->paths->len; i++) {
        Path *path = self->paths->pdata[i];
        ProfNodeFields fields = {.figures = *prof_call_sum_get(&path->sum),
                                 .values = path->values,
                                 .origins = &(ProfOrigin){path->run->number_in_history, path->ref},
                                 .origin_count = path->series != NULL};
        prof_abort_if_false(prof_node_merge_fields(path->node, &fields));
        prof_call_sum_clear(&path->sum);
    }
    prof_node_add_up(self->tree->top);
}

ProfSnapshot *prof_trace_import(ProfInputFile *file, const ProfTraceImport *options, GError **error)
{
    g_auto(ProfTraceEvents) all;
    if (!prof_trace_events_read(&all, file, options->notices, error))
        return NULL;
    g_autoptr(ProfSnapshot) snapshot = prof_abort_if_null(prof_snapshot_new());
    g_autofree Track *tracks = g_new0(Track, all.tracks->len);
    g_autoptr(GArray) all_runs = g_array_new(FALSE, TRUE, sizeof(Run));
    Run *runs = (Run *)g_array_set_size(all_runs, all.processes->len)->data;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(path_free);
    g_autoptr(GMutexLocker) lock G_GNUC_UNUSED =
        options->history ? g_mutex_locker_new(&options->history->mutex) : NULL;
    Importer self = {.options = options,
                     .all = &all,
                     .tree = snapshot->tracks,
                     .tracks = tracks,
                     .paths = paths};
    guint run_count = 0, history_runs = options->first_run;
    for (ProfRun **link = &snapshot->runs; run_count < all.processes->len; run_count++) {
        if (has_events(all.processes->pdata[run_count])) {
            start_run(&self, &runs[run_count], all.processes->pdata[run_count], &history_runs);
            *link = runs[run_count].run;
            link = &(*link)->next;
        }
    }
    gboolean ok = prof_event_sorter_drain(all.events, add_event, &self, error);
    for (guint i = 0; i < all.tracks->len; i++)
        g_clear_pointer(&tracks[i].zones, g_array_unref);
    if (!ok)
        return NULL;
    fill_tree(&self);
    for (guint i = 0; i < run_count; i++)
        prof_abort_if_false(!runs[i].run || prof_run_add_loss(runs[i].run, PROF_LOSS_TOO_DEEP, NULL,
                                                              runs[i].too_deep));
    if (self.overlaps > 0)
        g_ptr_array_add(options->notices,
                        g_strdup_printf("%s (%s)",
                                        _("events that overlap without nesting are shown as spans"),
                                        prof_format_count(self.overlaps).text));
    return g_steal_pointer(&snapshot);
}
