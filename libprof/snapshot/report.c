#include "snapshot/report.h"

#include "snapshot/merge.h"
#include "snapshot/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CELL_WIDTH 9
#define SHORT_CELL_WIDTH 8
#define RUNS_LISTED 8

/* The name comes last on each line, so that its length and width upset no column. */
typedef struct {
    FILE *out;
    bool is_table;
    int calls_width;
} Report;

static void put_duration(const Report *report, bool applies, long double ns)
{
    ProfLabel label = applies ? prof_format_duration((double)ns) : (ProfLabel){"-"};
    int unseen_bytes = strstr(label.text, "µ") ? 1 : 0;
    fprintf(report->out, "%*s", CELL_WIDTH + unseen_bytes, label.text);
}

static void put_statistics(const Report *report, const ProfFigures *figures)
{
    bool any = figures->count > 0;
    put_duration(report, any, figures->min);
    put_duration(report, any, any ? prof_figures_mean(figures) : 0);
    put_duration(report, any, figures->max);
    if (report->is_table) {
        put_duration(report, any, any ? prof_figures_stddev(figures) : 0);
        put_duration(report, any, any ? prof_figures_percentile(figures, 50) : 0);
        put_duration(report, any, any ? prof_figures_percentile(figures, 99) : 0);
    }
}

static void put_command_figures(const Report *report, const ProfNode *node)
{
    double wait = prof_node_mean_wait(node), throughput = prof_node_throughput(node);
    put_duration(report, !isnan(wait), wait);
    fprintf(report->out, "%*s", SHORT_CELL_WIDTH,
            isnan(throughput) ? "-" : prof_format_throughput(throughput).text);
}

static void put_name(FILE *out, const ProfNode *node)
{
    if (node->kind != PROF_KIND_VARIANT) {
        prof_text_write_printable(out, node->name);
        if (prof_node_has_calls(node) && node->kind != PROF_KIND_ZONE)
            fprintf(out, " [%s]", prof_kind_name(node->kind));
        const ProfFigures *bytes = prof_node_metric(node, PROF_METRIC_BYTES);
        if (bytes)
            fprintf(out, " %s in all", prof_format_bytes((double)bytes->total).text);
        return;
    }
    size_t length = strlen(node->parent->name);
    bool repeats =
        strncmp(node->name, node->parent->name, length) == 0 && node->name[length] == ' ';
    prof_text_write_printable(out, repeats ? node->name + length + 1 : node->name);
    if (node->description) {
        fputc(' ', out);
        prof_text_write_printable(out, node->description);
    }
}

static void put_figures(const Report *report, const ProfNode *node)
{
    FILE *out = report->out;
    const ProfFigures *figures = &node->figures;
    bool has_calls = prof_node_has_calls(node), is_span = node->kind == PROF_KIND_SPAN;
    bool is_on_device = node->root->kind == PROF_KIND_DEVICE;
    if (has_calls)
        fprintf(out, "%*" PRIu64, report->calls_width, figures->count);
    else
        fprintf(out, "%*s", report->calls_width, "-");
    put_duration(report, true, (long double)node->time);
    if (!is_on_device)
        put_duration(report, has_calls && !is_span, (long double)node->self);
    if (is_span)
        fprintf(out, "%*s", SHORT_CELL_WIDTH, "-");
    else
        fprintf(out, "%*.1f%%", SHORT_CELL_WIDTH - 1, 100 * prof_node_share(node));
    put_statistics(report, figures);
    if (is_on_device)
        put_command_figures(report, node);
}

static void write_row(const Report *report, const ProfNode *node, int depth)
{
    FILE *out = report->out;
    const ProfFigures *figures = &node->figures;
    bool repeats_kernel =
        node->kind == PROF_KIND_VARIANT && figures->count == node->parent->figures.count;
    if (repeats_kernel)
        fprintf(out, "%*s",
                report->calls_width + (report->is_table ? 8 : 5) * CELL_WIDTH +
                    2 * SHORT_CELL_WIDTH,
                "");
    else
        put_figures(report, node);

    fprintf(out, "  %*s", 2 * depth, "");
    put_name(out, node);
    if (figures->open_calls > 0)
        fprintf(out, " [open for %s]", prof_format_duration((double)figures->open).text);
    if (figures->inexact)
        fputs(" [not exact]", out);
    fputc('\n', out);
}

static void write_heading(const Report *report, const ProfNode *root)
{
    FILE *out = report->out;
    bool is_device = root->kind == PROF_KIND_DEVICE;
    if (report->is_table && !is_device) {
        fputs("\nAll threads", out);
    } else {
        fputs(is_device ? "\nDevice " : "\nThread ", out);
        prof_text_write_printable(out, root->name);
    }
    fprintf(out, ": shares are of %s in %s\n", prof_format_duration((double)root->time).text,
            is_device ? "commands" : "zones");
    fprintf(out, "%*s    total%s   share      min     mean      max%s%s  name\n",
            report->calls_width, "calls", is_device ? "" : "     self",
            report->is_table ? "   stddev      p50      p99" : "",
            is_device ? "     wait    GB/s" : "");
}

static void write_runs(FILE *out, const ProfSnapshot *snapshot)
{
    size_t count = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (count++ >= RUNS_LISTED)
            continue;
        prof_text_write_printable(out, run->program);
        static const char *const states[] = {[PROF_RUN_RUNNING] = "running for",
                                             [PROF_RUN_EXITED] = "exited after",
                                             [PROF_RUN_DIED] = "died; its last event was at"};
        fprintf(out, " (pid %d): %s %s\n", run->pid, states[run->state],
                prof_format_duration((double)run->elapsed).text);
    }
    if (count > RUNS_LISTED)
        fprintf(out, "and %zu more\n", count - RUNS_LISTED);
}

static void write_losses(FILE *out, const ProfSnapshot *snapshot)
{
    const char *heading = "\nLosses\n";
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        for (const ProfLoss *loss = run->losses; loss < run->losses + run->loss_count; loss++) {
            fprintf(out, "%s%7" PRIu64 "  %s%s", heading, loss->count,
                    prof_loss_cause_name(loss->cause), loss->name ? ": " : "");
            prof_text_write_printable(out, loss->name ? loss->name : "");
            if (snapshot->runs->next)
                fprintf(out, " (pid %d)", run->pid);
            fputc('\n', out);
            heading = "";
        }
    }
}

static void write_in_call_order(const Report *report, const ProfNode *parent, int depth)
{
    PROF_FOR_EACH_CHILD (node, parent) {
        write_row(report, node, depth);
        write_in_call_order(report, node, depth + 1);
    }
}

static int compare_by_time(const void *a, const void *b)
{
    const ProfNode *first = *(const ProfNode *const *)a, *second = *(const ProfNode *const *)b;
    if (first->time != second->time)
        return first->time > second->time ? -1 : 1;
    return strcmp(first->name, second->name);
}

static bool write_largest_first(const Report *report, const ProfTree *tree, const ProfNode *group)
{
    const ProfNode **nodes = calloc(tree->node_count, sizeof(ProfNode *));
    if (!nodes)
        return false;
    size_t count = 0;
    PROF_FOR_EACH_CHILD (node, group)
        nodes[count++] = node;
    qsort(nodes, count, sizeof(ProfNode *), compare_by_time);
    for (size_t i = 0; i < count; i++) {
        write_row(report, nodes[i], 0);
        write_in_call_order(report, nodes[i], 1);
    }
    free(nodes);
    return true;
}

static int write_report(FILE *out, const ProfSnapshot *snapshot, const ProfTree *tree, bool flat)
{
    if (!tree)
        return -ENOMEM;
    Report report = {.out = out, .is_table = flat, .calls_width = 7};
    for (const ProfNode *node = tree->top->first_child; node; node = prof_node_next(node)) {
        int width = snprintf(NULL, 0, "%" PRIu64, node->figures.count);
        report.calls_width = width > report.calls_width ? width : report.calls_width;
    }

    write_runs(out, snapshot);
    if (tree->node_count == 0)
        fputs("\nNothing has been recorded.\n", out);
    PROF_FOR_EACH_CHILD (root, tree->top) {
        write_heading(&report, root);
        if (!flat)
            write_in_call_order(&report, root, 0);
        else if (!write_largest_first(&report, tree, root))
            return -ENOMEM;
    }
    write_losses(out, snapshot);
    return 0;
}

int prof_report_write_tree(FILE *out, const ProfSnapshot *snapshot)
{
    ProfTree *by_path = prof_merge_by_path(snapshot);
    int result = write_report(out, snapshot, by_path, false);
    prof_tree_free(by_path);
    return result;
}

int prof_report_write_table(FILE *out, const ProfSnapshot *snapshot)
{
    ProfTree *by_path = prof_merge_by_path(snapshot);
    ProfTree *by_name = by_path ? prof_merge_by_name(by_path) : NULL;
    int result = write_report(out, snapshot, by_name, true);
    prof_tree_free(by_name);
    prof_tree_free(by_path);
    return result;
}
