#include "snapshot/output/report.h"

#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/metrics.h"
#include "snapshot/text/safe-text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_RUNS_LISTED 8
#define COLUMN PROF_STAT_BIT
#define USUAL_COLUMNS (COLUMN(CALLS) | COLUMN(TOTAL) | COLUMN(MIN) | COLUMN(MEAN) | COLUMN(MAX))

static void write_process(FILE *out, const ProfRun *run)
{
    if (run->rank >= 0) {
        fprintf(out, " (rank %d%s", run->rank, *run->host ? " on " : "");
        prof_text_write_printable(out, run->host);
    }
    if (run->pid >= 0)
        fprintf(out, "%spid %d", run->rank >= 0 ? ", " : " (", run->pid);
    fputs(run->rank >= 0 || run->pid >= 0 ? ")" : "", out);
}

static void write_run(FILE *out, const ProfRun *run)
{
    static const char *const states[] = {[PROF_RUN_RUNNING] = "running for",
                                         [PROF_RUN_EXITED] = "exited after",
                                         [PROF_RUN_DIED] = "died; its last event was at"};
    prof_text_write_printable(out, *run->program ? run->program : "An unnamed program");
    write_process(out, run);
    if (!run->lacks_elapsed)
        fprintf(out, ": %s %s", run->lacks_state ? "recorded for" : states[run->state],
                prof_format_duration((double)run->elapsed).text);
    else if (!run->lacks_state)
        fprintf(out, ": %s", prof_run_state_name(run->state));
    fprintf(out, "%s%s\n", run->generation > 0 ? " since the last reset" : "",
            run->is_paused ? "; recording is paused" : "");
}

static void write_runs(FILE *out, const ProfSnapshot *snapshot)
{
    size_t count = 0, dead = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (count++ < MAX_RUNS_LISTED)
            write_run(out, run);
        else
            dead += run->state == PROF_RUN_DIED;
    }
    if (dead > 0)
        fprintf(out, "and %zu more, of which %zu died\n", count - MAX_RUNS_LISTED, dead);
    else if (count > MAX_RUNS_LISTED)
        fprintf(out, "and %zu more\n", count - MAX_RUNS_LISTED);
}

static void write_overhead(FILE *out, const ProfSnapshot *snapshot)
{
    ProfOverhead least = {0};
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        if (run->overhead.around > 0 && (!least.around || run->overhead.around < least.around))
            least = run->overhead;
    if (least.around == 0)
        return;
    fprintf(out,
            "\nOverhead: a call adds at least %u ns to its own time, and %u ns to each enclosing "
            "zone's",
            least.inside, least.around);
    if (least.instruments > 0)
        fprintf(out, " (%u with instruments)", least.around + least.instruments);
    fputc('\n', out);
}

static void write_clocks(FILE *out, const ProfSnapshot *snapshot)
{
    unsigned seen = 1U << PROF_CLOCK_UNKNOWN;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (!(seen >> run->clock & 1))
            fprintf(out, "%s\n", prof_clock_title(run->clock));
        seen |= 1U << run->clock;
    }
}

static bool has_zones(const ProfTree *tree)
{
    const ProfNode *node = tree->top;
    while (node && node->kind != PROF_KIND_ZONE)
        node = prof_node_next(node);
    return node != NULL;
}

static void write_losses(FILE *out, const ProfSnapshot *snapshot)
{
    const char *heading = "\nLosses\n";
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        for (size_t i = 0; i < run->loss_count; i++) {
            const ProfLoss *loss = &run->losses[i];
            fprintf(out, "%s%7" PRIu64 "  %s%s", heading, loss->count,
                    prof_loss_cause_name(loss->cause), loss->name ? ": " : "");
            prof_text_write_printable(out, loss->name ? loss->name : "");
            if (snapshot->runs->next)
                write_process(out, run);
            fputc('\n', out);
            heading = "";
        }
    }
}

static ProfStatistics choose_columns(const ProfNode *root, ProfReportStyle style)
{
    ProfStatistics columns = USUAL_COLUMNS;
    if (style.is_narrow)
        return columns | (prof_node_is_per_iteration(root) ? 0 : COLUMN(SHARE));
    if (style.is_flat)
        columns |= COLUMN(STDDEV) | COLUMN(P50) | COLUMN(P99);
    if (style.has_stddev)
        columns |= COLUMN(STDDEV);
    if (prof_node_is_per_iteration(root))
        return columns;

    columns |= COLUMN(SHARE) | (prof_node_tree(root)->metric ? COLUMN(TRIMMED_MEAN) : 0) |
               (style.has_stddev && !style.is_flat ? COLUMN(SHARE_OF_PARENT) : 0) |
               (root->kind == PROF_KIND_THREAD ? COLUMN(SELF) : COLUMN(WAIT) | COLUMN(THROUGHPUT));
    ProfStatistics optional = COLUMN(CPU) | COLUMN(THREADS) | COLUMN(IMBALANCE) |
                              COLUMN(SLOWEST_RANK) | COLUMN(PER_ITEM) |
                              (prof_node_tree(root)->metric ? 0 : COLUMN(ITEMS));
    return columns | prof_statistics_in_use(root, optional);
}

static void write_track_name(const ProfReportTable *table, const ProfNode *root)
{
    if (table->style.is_flat && root->kind == PROF_KIND_THREAD) {
        fputs("\nAll threads", table->out);
    } else {
        fputs(root->kind == PROF_KIND_DEVICE ? "\nDevice " : "\nThread ", table->out);
        prof_text_write_printable(table->out, root->name);
    }
}

static bool has_fibers(const ProfNode *root)
{
    PROF_FOR_EACH_CHILD (zone, root)
        if (!prof_node_tree(root)->metric && prof_node_metric(zone, PROF_METRIC_ACTIVE_TIME))
            return true;
    return false;
}

static void write_whole(FILE *out, const ProfNode *root)
{
    fprintf(out, ": shares are of %s in %s", prof_statistic_text(root, PROF_STAT_TOTAL).text,
            root->kind == PROF_KIND_DEVICE ? "commands" : "zones");
    uint32_t threads = prof_node_details(root)->threads.count;
    if (threads > 1)
        fprintf(out, ", on %" PRIu32 " threads", threads);
    fputs(has_fibers(root) ? "; those of fibers overlap\n" : "\n", out);
}

static void write_heading(const ProfReportTable *table, const ProfNode *root)
{
    FILE *out = table->out;
    write_track_name(table, root);
    if (prof_node_tree(root)->metric) {
        fputs(", ", out);
        prof_text_write_printable(out, prof_node_tree(root)->metric);
    }
    if (prof_scale_of(prof_node_tree(root)->unit) == PROF_SCALE_PLAIN &&
        strcmp(prof_node_tree(root)->unit, "count") != 0) {
        fputs(" in ", out);
        prof_text_write_printable(out, prof_node_tree(root)->unit);
    }
    if (prof_node_is_per_iteration(root))
        fputs(": each sum is of one series in one iteration\n", out);
    else
        write_whole(out, root);
    prof_report_write_titles(table);
}

static void write_in_call_order(const ProfReportTable *table, const ProfNode *node, int depth)
{
    prof_report_write_row(table, node, depth);
    PROF_FOR_EACH_CHILD (child, node)
        write_in_call_order(table, child, depth + 1);
}

static int compare_by_time(const void *a, const void *b)
{
    const ProfNode *first = *(const ProfNode *const *)a, *second = *(const ProfNode *const *)b;
    if (first->time != second->time)
        return first->time > second->time ? -1 : 1;
    return strcmp(first->name, second->name);
}

static bool write_calls(ProfReportTable *table, const ProfNode *root)
{
    size_t count = 0;
    PROF_FOR_EACH_CHILD (node, root)
        count += node->kind != PROF_KIND_COUNTER;
    const ProfNode **nodes = count ? calloc(count, sizeof(ProfNode *)) : NULL;
    if (!nodes)
        return count == 0;
    count = 0;
    PROF_FOR_EACH_CHILD (node, root)
        if (node->kind != PROF_KIND_COUNTER)
            nodes[count++] = node;
    if (table->style.is_flat)
        qsort(nodes, count, sizeof(ProfNode *), compare_by_time);

    table->columns = choose_columns(root, table->style);
    table->calls_title = prof_count_title(root);
    write_heading(table, root);
    for (size_t i = 0; i < count; i++)
        write_in_call_order(table, nodes[i], 0);
    free(nodes);
    return true;
}

static void write_counters(ProfReportTable *table, const ProfNode *root)
{
    table->columns = USUAL_COLUMNS | COLUMN(STDDEV) | COLUMN(LAST);
    bool has_heading = false;
    PROF_FOR_EACH_CHILD (node, root) {
        if (node->kind != PROF_KIND_COUNTER)
            continue;
        if (!has_heading) {
            table->calls_title = prof_count_title(node);
            write_track_name(table, root);
            fputs(", counters\n", table->out);
            prof_report_write_titles(table);
        }
        has_heading = true;
        prof_report_write_row(table, node, 0);
    }
}

/* A device's wait and bytes get no tables: they are columns beside its time. */
static bool has_own_table(const ProfNode *root)
{
    return !prof_node_tree(root)->metric || prof_node_is_per_iteration(root) ||
           (root->kind == PROF_KIND_THREAD && prof_metric_nests(prof_node_tree(root)->metric));
}

static bool write_tracks(FILE *out, const ProfTree *by_path, ProfReportStyle style)
{
    ProfTree *by_name = by_path && style.is_flat ? prof_merge_by_name(by_path, NULL) : NULL;
    const ProfTree *tree = style.is_flat ? by_name : by_path;
    if (!tree)
        return false;
    ProfReportTable table = {.out = out, .style = style, .calls_width = 7};
    for (const ProfNode *node = tree->top->first_child; node; node = prof_node_next(node)) {
        int width = snprintf(NULL, 0, "%" PRIu64, node->figures->count);
        table.calls_width = width > table.calls_width ? width : table.calls_width;
    }
    bool ok = true;
    PROF_FOR_EACH_CHILD (root, tree->top) {
        ok = ok && (!has_own_table(root) || write_calls(&table, root));
        write_counters(&table, root);
    }
    prof_tree_unref(by_name);
    return ok;
}

int prof_report_write(FILE *out, const ProfSnapshot *snapshot, ProfReportStyle style)
{
    write_runs(out, snapshot);
    ProfTree *by_path = prof_merge_by_path(snapshot, NULL);
    if (by_path && by_path->node_count == 0)
        fputs("\nNothing has been recorded.\n", out);
    ProfMetricList metrics = {0};
    bool ok = write_tracks(out, by_path, style) &&
              (style.is_of_time_alone || prof_metrics_list(&metrics, by_path));
    for (size_t i = 0; ok && i < metrics.count; i++) {
        const ProfMetric *metric = metrics.first_of_each[i];
        ProfTree *projected = prof_metrics_project(by_path, metric->name, metric->unit);
        ok = write_tracks(out, projected, style);
        prof_tree_unref(projected);
    }
    if (ok && has_zones(by_path)) {
        write_overhead(out, snapshot);
        write_clocks(out, snapshot);
    }
    write_losses(out, snapshot);
    prof_metrics_clear(&metrics);
    prof_tree_unref(by_path);
    return ok ? 0 : -ENOMEM;
}

bool prof_report_wants_colour(FILE *out)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fileno(out)) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}
