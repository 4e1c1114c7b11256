#include "snapshot/output/csv-writer.h"

#include "segment/buckets.h"
#include "segment/ticks.h"
#include "snapshot/analysis/statistic.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/model/tally.h"
#include "snapshot/model/thread-states.h"
#include "snapshot/output/wording.h"
#include "snapshot/text/safe-text.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SPREADSHEET_CELL_LIMIT 32767

/* clang-format off */
const char *const prof_csv_titles[PROF_CSV_COLUMNS + 1] = {
    "name", "kind", "metric", "unit", "count", "total", "self", "min", "max", "mean", "stddev",
    "trimmed_mean", "p50", "p90", "p99", "items", "open", "exact", "path", "variant", "track",
    "program", "pid", "host", "rank", "run_id", "state", "taken_at", "elapsed", "location",
    "description", "histogram", "overhead_inside", "overhead_around", "overhead_instruments",
    "threads", "thread_group", "clock", "p999", "first", "first_at", "zone_depth", "sampled_by"};
/* clang-format on */

/* Each put_ function writes whole cells, with the comma that follows each. */

static void put_empty(FILE *out, int cells)
{
    while (cells-- > 0)
        fputc(',', out);
}

static void put_text(FILE *out, const char *text)
{
    if (text && *text) {
        bool guarded = *text == '\'' || prof_text_is_formula(text);
        /* Quoting ; and tab too stops a spreadsheet that splits on them from finding a formula. */
        bool quoted = strpbrk(text, ",\"\r\n;\t") != NULL;
        if (quoted)
            fputc('"', out);
        if (guarded)
            fputc('\'', out);
        for (; *text; text++) {
            if (*text == '"')
                fputc('"', out);
            fputc(*text, out);
        }
        if (quoted)
            fputc('"', out);
    }
    fputc(',', out);
}

static void write_digits(FILE *out, ProfU128 value)
{
    const uint64_t nineteen_digits = UINT64_C(10000000000000000000);
    if (value < nineteen_digits) {
        fprintf(out, "%" PRIu64, (uint64_t)value);
        return;
    }
    write_digits(out, value / nineteen_digits);
    fprintf(out, "%019" PRIu64, (uint64_t)(value % nineteen_digits));
}

static void put_whole(FILE *out, ProfU128 value)
{
    write_digits(out, value);
    fputc(',', out);
}

static void put_whole_if(FILE *out, bool applies, ProfU128 value)
{
    if (applies)
        write_digits(out, value);
    fputc(',', out);
}

/* By hand, since printf would use the host's decimal mark. */
static void put_decimal(FILE *out, long double value)
{
    ProfU128 whole = (ProfU128)value;
    unsigned thousandths = (unsigned)((value - (long double)whole) * 1000 + 0.5L);
    write_digits(out, whole + thousandths / 1000);
    char decimals[16];
    int length = snprintf(decimals, sizeof decimals, ".%03u", thousandths % 1000);
    while (length > 0 && strchr("0.", decimals[length - 1]))
        decimals[--length] = '\0';
    prof_avoid_three_decimals(decimals, sizeof decimals);
    fprintf(out, "%s,", decimals);
}

/* The fewest digits that read back as the same double. */
static void put_double(FILE *out, double value)
{
    /* glibc's "C" locale is a static object, so this cannot fail and needs no freeing. */
    locale_t host_locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    char text[32] = "";
    for (int digits = 15; digits <= 17 && (!*text || strtod(text, NULL) != value); digits++)
        snprintf(text, sizeof text, "%.*g", digits, value);
    uselocale(host_locale);
    prof_avoid_three_decimals(text, sizeof text);
    fprintf(out, "%s,", text);
}

/* `values` is NULL except for a counter. */
static void put_statistic(FILE *out, const ProfFigures *figures, const ProfValues *values,
                          ProfStatistic statistic)
{
    long double value = prof_series_statistic(figures, values, statistic);
    if (isnan(value))
        put_empty(out, 1);
    else if (values)
        put_double(out, (double)value);
    else
        put_decimal(out, value);
}

/* Writes the columns from min to p99. */
static void put_statistics(FILE *out, const ProfFigures *figures, const ProfValues *values)
{
    static const ProfStatistic columns[] = {
        PROF_STAT_MIN,          PROF_STAT_MAX, PROF_STAT_MEAN, PROF_STAT_STDDEV,
        PROF_STAT_TRIMMED_MEAN, PROF_STAT_P50, PROF_STAT_P90,  PROF_STAT_P99};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        put_statistic(out, figures, values, columns[i]);
}

/* Writes a counter's columns from metric to open. */
static void put_values(FILE *out, const ProfNode *node)
{
    ProfValues values = prof_node_fields(node).values;
    fputs(PROF_METRIC_VALUE ",,", out);
    put_whole(out, values.count);
    put_double(out, (double)values.total);
    put_empty(out, 1); /* self */
    put_statistics(out, node->figures, &values);
    put_empty(out, 2);
}

/* Writes the columns from metric to open, for anything but a counter. A NULL metric is time. */
static void put_figures(FILE *out, const ProfNode *node, const ProfMetric *metric)
{
    const ProfFigures *figures = metric ? &metric->figures : node->figures;
    bool has_own = prof_kind_has_own_metric(node->kind);
    put_text(out, metric ? metric->name : has_own ? prof_tally_metric(node) : PROF_METRIC_TIME);
    put_text(out, metric ? metric->unit : has_own ? prof_tally_unit(node) : "ns");
    put_whole(out, figures->count);
    put_whole(out, figures->total);
    ProfU128 self;
    bool has_self = prof_node_self_of(node, metric, &self);
    put_whole_if(out, has_self, self);
    if (prof_series_is_sum(node, metric))
        put_empty(out, PROF_CSV_ITEMS - PROF_CSV_MIN);
    else
        put_statistics(out, figures, NULL);
    put_whole_if(out, figures->items > 0, figures->items);
    bool is_memory =
        node->kind == PROF_KIND_USAGE && prof_usage_named(node->name) == PROF_USAGE_MEMORY;
    put_whole_if(out, is_memory || (node->kind == PROF_KIND_ZONE && !metric), figures->open);
}

static bool put_description(FILE *out, const ProfNode *node, const ProfMetric *metric)
{
    const char *own = metric && metric->note          ? metric->note
                      : node->kind == PROF_KIND_ERROR ? prof_failure_error(node)
                                                      : prof_node_fields(node).description;
    const char *kernels =
        node->kind == PROF_KIND_VARIANT ? prof_node_fields(node->parent).description : NULL;
    char *both = NULL;
    if (own && kernels && asprintf(&both, "%s; %s", kernels, own) < 0)
        return false;
    put_text(out, both ? both : own ? own : kernels);
    free(both);
    return true;
}

static bool put_path(FILE *out, const ProfNode *node)
{
    char *path = node->kind == PROF_KIND_USAGE ? strdup("") : prof_node_dup_path(node);
    bool ok = path != NULL;
    put_text(out, path);
    free(path);
    return ok;
}

/* `at` is in ns since 1970. 0, which is unknown, writes nothing. */
static void write_date(FILE *out, uint64_t at, bool with_ns)
{
    time_t seconds = (time_t)(at / PROF_NS_PER_SECOND);
    struct tm utc;
    char text[32];
    if (!at || !gmtime_r(&seconds, &utc) || !strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &utc))
        return;
    fputs(text, out);
    if (with_ns)
        fprintf(out, ".%09" PRIu64, at % PROF_NS_PER_SECOND);
    fputc('Z', out);
}

/* Writes the columns from program to elapsed. */
static void put_run(FILE *out, const ProfRun *run)
{
    put_text(out, run->program);
    put_whole_if(out, run->pid >= 0, (uint32_t)run->pid);
    put_text(out, run->host);
    put_whole_if(out, run->rank >= 0, (uint32_t)run->rank);
    put_text(out, run->id);
    put_text(out, run->lacks_state ? NULL : prof_run_state_name(run->state));
    write_date(out, run->taken_at, false);
    put_text(out, run->taken_at ? NULL : run->taken_as_written);
    put_whole_if(out, !run->lacks_elapsed, run->elapsed);
}

static unsigned count_zones_around(const ProfNode *node)
{
    unsigned count = 0;
    for (; node; node = node->parent)
        count += node->kind == PROF_KIND_ZONE;
    return count;
}

/* Ends the histogram's cell, and writes the later columns and the line break. `calls` is NULL for a
 * row that has none, and `function` for any row but a function's. */
static void end_row(FILE *out, ProfTrackInfo track, const ProfFigures *calls,
                    const ProfNode *function)
{
    const ProfOverhead *cost = &track.run->overhead;
    fputc(',', out);
    put_whole_if(out, cost->around > 0, cost->inside);
    put_whole_if(out, cost->around > 0, cost->around);
    put_whole_if(out, cost->around > 0 && cost->instruments > 0, cost->instruments);
    put_whole_if(out, track.threads > 0, track.threads);
    put_text(out, track.group);
    put_text(out, prof_clock_name(track.run->clock));
    if (calls) {
        put_statistic(out, calls, NULL, PROF_STAT_P999);
        put_statistic(out, calls, NULL, PROF_STAT_FIRST);
        write_date(out, calls->first_at, true);
    } else {
        put_empty(out, 2);
    }
    fputc(',', out);
    put_whole_if(out, function != NULL, count_zones_around(function));
    fprintf(out, "%s\r\n", prof_sample_source_name(track.run->sample_source));
}

static ProfTrackInfo track_of(const ProfNode *node)
{
    ProfTrackInfo track = prof_node_details(node->root)->track;
    return node->root->kind == PROF_KIND_THREAD ? track : (ProfTrackInfo){.run = track.run};
}

static uint64_t end_on_grid(uint64_t value, unsigned precision)
{
    return value | ((UINT64_C(1) << prof_bucket_row(value, precision)) - 1);
}

/* Returns the text's length; if `out` is NULL, it only measures. Neighbours that share a bucket of
 * the grid of that `precision` are written as one, so that the buckets of two files never straddle
 * each other. */
static size_t write_buckets(FILE *out, const ProfFigures *figures, unsigned precision)
{
    size_t length = 0;
    ProfBucketIter each = prof_bucket_iter(figures->buckets);
    for (bool has_more = prof_bucket_iter_next(&each); has_more;) {
        ProfBucket merged = each.bucket;
        uint64_t end = end_on_grid(merged.low, precision);
        while ((has_more = prof_bucket_iter_next(&each)) && each.bucket.low <= end) {
            merged.high = each.bucket.high;
            merged.count += each.bucket.count;
        }
        char text[72];
        length += (size_t)snprintf(text, sizeof text, "%s%" PRIu64 "..%" PRIu64 "=%" PRIu64,
                                   length > 0 ? " " : "", merged.low, merged.high, merged.count);
        if (out)
            fputs(text, out);
    }
    return length;
}

/* A NULL metric is time. */
static bool write_series(FILE *out, const ProfNode *node, const ProfMetric *metric)
{
    const ProfFigures *figures = metric ? &metric->figures : node->figures;
    const ProfNode *named = node->kind == PROF_KIND_VARIANT ? node->parent : node;
    put_text(out, node->kind == PROF_KIND_USAGE ? node->root->name : named->name);
    put_text(out, prof_kind_name(named->kind));
    if (node->kind == PROF_KIND_COUNTER)
        put_values(out, node);
    else
        put_figures(out, node, metric);
    put_whole(out, prof_figures_are_exact(figures) && !prof_kind_is_sampled(node->kind));
    bool ok = put_path(out, named);
    put_text(out, named == node ? NULL : node->name);
    put_text(out, node->root->name);
    put_run(out, prof_node_run(node));
    put_text(out, prof_node_fields(node).location);
    ok &= put_description(out, node, metric);

    unsigned precision = PROF_PRECISION_FINE;
    while (write_buckets(NULL, figures, precision) > SPREADSHEET_CELL_LIMIT)
        precision--;
    write_buckets(out, figures, precision);
    end_row(out, track_of(node),
            node->kind == PROF_KIND_COUNTER || prof_series_is_sum(node, metric) ? NULL : figures,
            node->kind == PROF_KIND_FUNCTION ? node : NULL);
    return ok;
}

/* Only where the rows of its outermost zones do not add up to it. */
static void write_thread_time(FILE *out, const ProfNode *root)
{
    if (root->time == prof_node_sum_of_children(root))
        return;
    put_text(out, root->name);
    fprintf(out, "%s," PROF_METRIC_ZONE_TIME ",ns,,", prof_kind_name(root->kind));
    put_whole(out, root->time);
    put_empty(out, PROF_CSV_TRACK - PROF_CSV_SELF);
    put_text(out, root->name);
    put_run(out, prof_node_run(root));
    put_empty(out, PROF_CSV_HISTOGRAM - PROF_CSV_LOCATION);
    end_row(out, track_of(root), NULL, NULL);
}

static bool write_node(FILE *out, const ProfNode *node)
{
    if (node->kind == PROF_KIND_THREAD)
        write_thread_time(out, node);
    bool ok = !prof_node_has_calls(node) || write_series(out, node, NULL);
    for (const ProfMetric *metric = prof_node_metrics(node); ok && metric; metric = metric->next)
        ok = metric->figures.count == 0 || write_series(out, node, metric);
    return ok;
}

static void write_loss(FILE *out, const ProfRun *run, const ProfLoss *loss)
{
    put_text(out, prof_loss_cause_name(loss->cause));
    fputs("loss,,,", out);
    put_whole(out, loss->count);
    put_empty(out, 16); /* total to track */
    put_run(out, run);
    put_empty(out, 1); /* location */
    put_text(out, loss->name);
    end_row(out, (ProfTrackInfo){.run = run}, NULL, NULL);
}

/* The losses of runs with no series are written last, since that is where a reader puts such
 * runs. */
static void write_losses(FILE *out, const ProfRun *run, const ProfNode *track,
                         bool of_runs_with_series)
{
    for (; run; run = run->next) {
        bool has_series = track && prof_node_run(track) == run;
        while (track && prof_node_run(track) == run)
            track = track->next_sibling;
        for (size_t i = 0; has_series == of_runs_with_series && i < run->loss_count; i++)
            write_loss(out, run, &run->losses[i]);
    }
}

static int write_table(FILE *out, const ProfSnapshot *snapshot)
{
    for (const char *const *title = prof_csv_titles; *title; title++)
        fprintf(out, "%s%s", *title, title[1] ? "," : "\r\n");
    const ProfNode *first_track = snapshot->tracks->top->first_child;
    for (const ProfNode *node = first_track; node; node = prof_node_next(node))
        if (!write_node(out, node))
            return -ENOMEM;
    write_losses(out, snapshot->runs, first_track, true);
    write_losses(out, snapshot->runs, first_track, false);
    return 0;
}

/* A file keeps a name's control characters, but a terminal would obey them. */
static int write_to_terminal(FILE *out, const ProfSnapshot *snapshot)
{
    char *table = NULL;
    size_t length;
    FILE *buffer = open_memstream(&table, &length);
    int result = buffer ? write_table(buffer, snapshot) : -ENOMEM;
    if (buffer && (ferror(buffer) | fclose(buffer)))
        result = -ENOMEM;
    for (char *row = table, *end; result == 0 && (end = strstr(row, "\r\n")); row = end + 2) {
        *end = '\0';
        prof_text_write_printable(out, row);
        fputc('\n', out);
    }
    free(table);
    return result;
}

int prof_csv_write(FILE *out, const ProfSnapshot *snapshot)
{
    return isatty(fileno(out)) ? write_to_terminal(out, snapshot) : write_table(out, snapshot);
}
