#include "snapshot/output/report-rows.h"

#include "snapshot/model/self-time.h"
#include "snapshot/text/safe-text.h"

#include <string.h>

#define LEAF_COLOUR "\033[1;32m"
#define DIM "\033[2m"
#define PLAIN "\033[m"

#define NOTABLE_IMBALANCE 0.1

/* A column's width, including the gap before it. */
static int width_of(ProfStatistic statistic)
{
    static const int widths[PROF_STAT_COUNT] = {
        [PROF_STAT_SHARE] = 8,         [PROF_STAT_THREADS] = 8,    [PROF_STAT_SHARE_OF_PARENT] = 10,
        [PROF_STAT_PER_ITEM] = 10,     [PROF_STAT_THROUGHPUT] = 8, [PROF_STAT_IMBALANCE] = 11,
        [PROF_STAT_SLOWEST_RANK] = 14,
    };
    return widths[statistic] ? widths[statistic] : 9;
}

/* Not tolower(), which follows the host's locale. A unit such as "GB/s" stays as it is. */
static ProfShortText lower_case(const char *title)
{
    ProfShortText lower;
    snprintf(lower.text, sizeof lower.text, "%s", title);
    for (char *c = lower.text; *c && !strchr(title, '/'); c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return lower;
}

static bool is_of_counters(const ProfReportTable *table)
{
    return table->columns & PROF_STAT_BIT(LAST);
}

static void put_cell(const ProfReportTable *table, ProfStatistic statistic, const char *text)
{
    /* A counter's figures can have a sign and an exponent. */
    int extra = is_of_counters(table) ? 3 : strstr(text, "µ") || strstr(text, "×");
    if (statistic == PROF_STAT_CALLS)
        fprintf(table->out, "%*s", table->calls_width, text);
    else
        fprintf(table->out, " %*s", width_of(statistic) - 1 + extra, text);
}

static const char *title_of(const ProfReportTable *table, ProfStatistic statistic)
{
    if (statistic == PROF_STAT_TRIMMED_MEAN)
        return "trimmed"; /* the whole title is wider than the column, which follows "mean" */
    return statistic == PROF_STAT_CALLS ? table->calls_title : prof_statistic_title(statistic);
}

void prof_report_write_titles(const ProfReportTable *table)
{
    for (ProfStatistic each = 0; each < PROF_STAT_OWN_COUNT; each++)
        if (table->columns >> each & 1)
            put_cell(table, each, lower_case(title_of(table, each)).text);
    bool has_marks = !table->style.is_flat && !table->style.has_colour && !is_of_counters(table);
    fputs(has_marks ? "   name (* is a leaf)\n" : "   name\n", table->out);
}

static void put_figures(const ProfReportTable *table, const ProfNode *node)
{
    bool repeats_kernel =
        node->kind == PROF_KIND_VARIANT && node->parent->first_child == node && !node->next_sibling;
    for (ProfStatistic each = 0; each < PROF_STAT_OWN_COUNT; each++) {
        if (!(table->columns >> each & 1))
            continue;
        ProfShortText label = prof_statistic_text(node, each);
        put_cell(table, each, repeats_kernel ? "" : *label.text ? label.text : "-");
    }
}

/* A leaf is a command, or a zone with no zone inside it. */
static bool is_leaf(const ProfNode *node)
{
    if (node->kind != PROF_KIND_ZONE)
        return prof_kind_is_command(node->kind);
    PROF_FOR_EACH_CHILD (child, node)
        if (child->kind == PROF_KIND_ZONE)
            return false;
    return true;
}

static void put_name(const ProfReportTable *table, const ProfNode *node, int depth)
{
    bool stands_out = !table->style.is_flat && is_leaf(node);
    bool is_coloured = stands_out && table->style.has_colour;
    fprintf(table->out, " %*s%c %s", 2 * depth, "", stands_out && !is_coloured ? '*' : ' ',
            is_coloured ? LEAF_COLOUR : "");

    const char *name = node->name;
    size_t length = strlen(node->parent->name);
    if (node->kind == PROF_KIND_VARIANT && strncmp(name, node->parent->name, length) == 0 &&
        name[length] == ' ')
        name += length + 1;
    prof_text_write_printable(table->out, name);
    fputs(is_coloured ? PLAIN : "", table->out);
}

static void put_remarks(FILE *out, const ProfNode *node)
{
    const ProfFigures *bytes = prof_node_bytes(node);
    if (bytes && node->kind != PROF_KIND_VARIANT)
        fprintf(out, " %s in all", prof_format_bytes((double)bytes->total).text);
    ProfShortText open = prof_format_duration((double)node->figures->open);
    if (node->figures->open_calls > 1)
        fprintf(out, " [%u calls open for %s in all]", node->figures->open_calls, open.text);
    else if (node->figures->open_calls > 0)
        fprintf(out, " [open for %s]", open.text);
    ProfU128 in_tasks = prof_node_time_in_inner_tasks(node);
    if (in_tasks > 0)
        fprintf(out, " [without %s in tasks that ran inside it]",
                prof_format_duration((double)in_tasks).text);
    const ProfFigures *active = prof_node_metric(node, PROF_METRIC_ACTIVE_TIME);
    if (active)
        fprintf(out, " [in fibers, active for %s]",
                prof_format_duration((double)active->total).text);
    bool repeats_child = !prof_node_has_calls(node) && node->first_child == node->last_child;
    if (!repeats_child && prof_node_thread_imbalance(node) >= NOTABLE_IMBALANCE) {
        const ProfThreadBalance *threads = &prof_node_details(node)->threads;
        fprintf(out, " [slowest thread, %s: ", prof_format_duration(threads->max).text);
        prof_text_write_printable(out, threads->slowest);
        fputc(']', out);
    }
    const ProfMetric *noted = prof_node_find_metric(node, PROF_METRIC_NOTED_TIME);
    if (noted && noted->note) {
        fprintf(out, " [slowest with a note, %s: ",
                prof_format_duration((double)noted->figures.max).text);
        prof_text_write_printable(out, noted->note);
        fputc(']', out);
    }
}

static void put_description_and_location(const ProfReportTable *table, const ProfNode *node)
{
    FILE *out = table->out;
    ProfNodeFields fields = prof_node_fields(node);
    if (!fields.description && !fields.location)
        return;
    fputs(table->style.has_colour ? DIM : "", out);
    if (fields.description) {
        fputs(node->kind == PROF_KIND_VARIANT ? " " : " - ", out);
        prof_text_write_printable(out, fields.description);
    }
    if (fields.location) {
        const char *slash = strrchr(fields.location, '/');
        fputs(" (", out);
        prof_text_write_printable(out, slash ? slash + 1 : fields.location);
        fputc(')', out);
    }
    fputs(table->style.has_colour ? PLAIN : "", out);
}

void prof_report_write_row(const ProfReportTable *table, const ProfNode *node, int depth)
{
    put_figures(table, node);
    put_name(table, node, depth);
    if (prof_node_has_calls(node) && prof_kind_is_timed(node->kind) && node->kind != PROF_KIND_ZONE)
        fprintf(table->out, " [%s]", prof_kind_name(node->kind));
    if (!prof_node_tree(node)->metric)
        put_remarks(table->out, node);
    for (ProfMark mark = 0; mark < PROF_MARK_COUNT; mark++) {
        const char *title = prof_mark_title(node, mark);
        if (title)
            fprintf(table->out, " [%s]", lower_case(title).text);
    }
    if (node->figures->inexact)
        fputs(" [not exact]", table->out);
    if (!prof_node_tree(node)->metric)
        put_description_and_location(table, node);
    fputc('\n', table->out);
}
