#include "core/formats/csv/csv-runs.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/csv/dates.h"
#include "core/formats/import/imported.h"
#include "segment/ticks.h"
#include "snapshot/output/wording.h"
#include "snapshot/text/safe-text.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    ProfRun *run;
    GPtrArray *roots;
} Run;

struct ProfCsvRuns {
    ProfSnapshot *snapshot;
    GPtrArray *notices;
    GPtrArray *in_order;
    GHashTable *runs, *roots;
    GString *key;
    gboolean has_warned_of_date;
};

static void run_free(gpointer run)
{
    g_ptr_array_unref(((Run *)run)->roots);
    g_free(run);
}

ProfCsvRuns *prof_csv_runs_new(ProfSnapshot *snapshot, GPtrArray *notices)
{
    ProfCsvRuns runs = {snapshot,
                        notices,
                        g_ptr_array_new_with_free_func(run_free),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_string_new(NULL),
                        FALSE};
    return g_memdup2(&runs, sizeof runs);
}

void prof_csv_runs_free(ProfCsvRuns *runs)
{
    g_ptr_array_unref(runs->in_order);
    g_hash_table_unref(runs->runs);
    g_hash_table_unref(runs->roots);
    g_string_free(runs->key, TRUE);
    g_free(runs);
}

static Run *add_run(ProfCsvRuns *self)
{
    Run run = {prof_imported_run_new(""), g_ptr_array_new()};
    GPtrArray *all = self->in_order;
    *(all->len > 0 ? &((Run *)all->pdata[all->len - 1])->run->next : &self->snapshot->runs) =
        run.run;
    g_ptr_array_add(all, g_memdup2(&run, sizeof run));
    return all->pdata[all->len - 1];
}

static void copy_text(char *to, size_t size, const ProfCsvRow *row, ProfCsvColumn column)
{
    prof_text_copy_valid(to, size, prof_csv_text(row, column), strlen(prof_csv_text(row, column)));
}

static void read_date(ProfCsvRuns *self, const ProfCsvRow *row, ProfRun *run)
{
    if (!*row->cells[PROF_CSV_TAKEN_AT] ||
        (run->taken_at = prof_date_parse(prof_csv_text(row, PROF_CSV_TAKEN_AT))))
        return;
    copy_text(run->taken_as_written, sizeof run->taken_as_written, row, PROF_CSV_TAKEN_AT);
    if (!self->has_warned_of_date)
        g_ptr_array_add(self->notices,
                        g_strdup_printf(_("line %u: “%s” is not clearly one date and time, so "
                                          "it is kept as it is written"),
                                        row->line, run->taken_as_written));
    self->has_warned_of_date = TRUE;
}

static gboolean read_run(ProfCsvRuns *self, const ProfCsvRow *row, ProfRun *run, GError **error)
{
    ProfNumber pid, rank, elapsed, inside, around, instruments;
    if (!prof_csv_number(row, PROF_CSV_PID, FALSE, &pid, error) ||
        !prof_csv_number(row, PROF_CSV_RANK, FALSE, &rank, error) ||
        !prof_csv_number(row, PROF_CSV_ELAPSED, FALSE, &elapsed, error) ||
        !prof_csv_number(row, PROF_CSV_OVERHEAD_INSIDE, FALSE, &inside, error) ||
        !prof_csv_number(row, PROF_CSV_OVERHEAD_AROUND, FALSE, &around, error) ||
        !prof_csv_number(row, PROF_CSV_OVERHEAD_INSTRUMENTS, FALSE, &instruments, error))
        return FALSE;
    run->pid = pid.value <= G_MAXINT32 && pid.step <= 1 ? (int32_t)pid.value : -1;
    run->rank = rank.value <= G_MAXINT32 ? (int32_t)rank.value : -1;
    if (inside.value <= around.value && around.value <= G_MAXUINT16)
        run->overhead =
            (ProfOverhead){prof_csv_whole(inside.value), prof_csv_whole(around.value),
                           .instruments = MIN(prof_csv_whole(instruments.value), G_MAXUINT16)};
    run->lacks_elapsed = isnan(elapsed.value);
    run->end_ticks = run->elapsed = prof_csv_whole(elapsed.value);
    copy_text(run->id, sizeof run->id, row, PROF_CSV_RUN_ID);
    copy_text(run->program, sizeof run->program, row, PROF_CSV_PROGRAM);
    copy_text(run->host, sizeof run->host, row, PROF_CSV_HOST);
    for (ProfRunState state = PROF_RUN_RUNNING; state <= PROF_RUN_DIED; state++) {
        if (prof_csv_is_word(row, PROF_CSV_STATE, prof_run_state_name(state))) {
            run->state = state;
            run->lacks_state = false;
        }
    }
    for (ProfClock clock = PROF_CLOCK_COUNTER; clock <= PROF_CLOCK_MONOTONIC; clock++)
        if (prof_csv_is_word(row, PROF_CSV_CLOCK, prof_clock_name(clock)))
            run->clock = clock;
    for (ProfSampleSource source = PROF_SAMPLED_BY_TIMER; source <= PROF_SAMPLED_ELSEWHERE;
         source++)
        if (prof_csv_is_word(row, PROF_CSV_SAMPLED_BY, prof_sample_source_name(source)))
            run->sample_source = source;
    read_date(self, row, run);
    return TRUE;
}

/* Finds or adds the row's run, and leaves its lookup key in `self->key`. */
static Run *obtain_run(ProfCsvRuns *self, const ProfCsvRow *row, GError **error)
{
    g_string_assign(self->key, row->cells[PROF_CSV_RUN_ID]);
    for (ProfCsvColumn column = PROF_CSV_PROGRAM;
         !*row->cells[PROF_CSV_RUN_ID] && column <= PROF_CSV_RANK; column++)
        g_string_append(g_string_append_c(self->key, '\xFF'), row->cells[column]);
    Run *run = g_hash_table_lookup(self->runs, self->key->str);
    if (run)
        return run;
    if (self->in_order->len == PROF_MAX_RUNS) {
        prof_set_invalid_data(error, _("there are more than %d runs"), PROF_MAX_RUNS);
        return NULL;
    }
    run = add_run(self);
    g_hash_table_insert(self->runs, g_strdup(self->key->str), run);
    return read_run(self, row, run->run, error) ? run : NULL;
}

ProfNode *prof_csv_runs_obtain_track(ProfCsvRuns *self, const ProfCsvRow *row, ProfKind kind,
                                     GError **error)
{
    Run *run = obtain_run(self, row, error);
    if (!run)
        return NULL;
    const char *label = prof_csv_text(row, PROF_CSV_TRACK);
    g_string_append(g_string_append_c(self->key, kind == PROF_KIND_THREAD ? '\xFE' : '\xFD'),
                    label);
    ProfNode *root = g_hash_table_lookup(self->roots, self->key->str);
    if (root)
        return root;
    ProfNumber threads;
    if (!prof_csv_number(row, PROF_CSV_THREADS, FALSE, &threads, error))
        return NULL;
    ProfTree *tree = self->snapshot->tracks;
    label = *label ? label : "(unknown)";
    root = prof_abort_if_null(prof_tree_append(tree, tree->top, kind, label));
    g_autofree char *group = *row->cells[PROF_CSV_THREAD_GROUP]
                                 ? g_strdup(prof_csv_text(row, PROF_CSV_THREAD_GROUP))
                                 : prof_imported_dup_group(label);
    prof_abort_if_false(prof_node_set_track(
        root, (ProfTrackInfo){run->run, group,
                              (uint32_t)MIN(prof_csv_whole(threads.value), G_MAXINT32)}));
    g_ptr_array_add(run->roots, root);
    g_hash_table_insert(self->roots, g_strdup(self->key->str), root);
    return root;
}

ProfLossCause prof_csv_loss_cause(const ProfCsvRow *row)
{
    for (ProfLossCause cause = 1; cause <= PROF_LOSS_LAST; cause++)
        if (prof_loss_cause_name(cause) != prof_loss_cause_name(0) &&
            prof_csv_is_word(row, PROF_CSV_NAME, prof_loss_cause_name(cause)))
            return cause;
    return 0;
}

gboolean prof_csv_runs_add_loss(ProfCsvRuns *self, const ProfCsvRow *row, GError **error)
{
    ProfNumber count;
    Run *run = obtain_run(self, row, error);
    if (!run || !prof_csv_number(row, PROF_CSV_COUNT, FALSE, &count, error))
        return FALSE;
    if (run->run->loss_count == PROF_MAX_LOSSES)
        return prof_set_invalid_data(error, _("its run has more than %d rows of losses"),
                                     PROF_MAX_LOSSES);
    ProfLossCause cause = prof_csv_loss_cause(row);
    const char *name = prof_csv_text(row, PROF_CSV_DESCRIPTION);
    /* A cause that only a later libprof knows keeps its name. */
    if (!*name && !cause && !prof_csv_is_word(row, PROF_CSV_NAME, prof_loss_cause_name(0)))
        name = prof_csv_text(row, PROF_CSV_NAME);
    prof_abort_if_false(prof_run_add_loss(run->run, cause, *name ? name : NULL,
                                          isnan(count.value) ? 1 : prof_csv_whole(count.value)));
    return TRUE;
}

void prof_csv_runs_finish(ProfCsvRuns *self)
{
    if (self->in_order->len == 0)
        add_run(self);
    ProfNode *top = self->snapshot->tracks->top, **link = &top->first_child;
    for (guint i = 0; i < self->in_order->len; i++) {
        const GPtrArray *roots = ((Run *)self->in_order->pdata[i])->roots;
        for (guint j = 0; j < roots->len; j++, link = &(*link)->next_sibling)
            top->last_child = *link = roots->pdata[j];
    }
    *link = NULL;
}
