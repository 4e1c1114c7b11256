#include "snapshot/report/samples-summary.h"

#include "snapshot/analysis/hot-functions.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/model/thread-states.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MAX_FUNCTIONS 15
#define MAX_FUNCTIONS_BESIDE_ZONES 6
#define MAX_WAITING_ZONES 4
#define LEAST_SHARE 0.01

bool prof_samples_exist(const ProfTree *by_name)
{
    PROF_FOR_EACH_CHILD (root, by_name->top)
        PROF_FOR_EACH_CHILD (node, root)
            if (node->kind == PROF_KIND_FUNCTION)
                return true;
    return false;
}

static double time_in_zones(const ProfTree *tree)
{
    double sum = 0;
    PROF_FOR_EACH_CHILD (root, tree->top)
        sum += root->kind == PROF_KIND_THREAD ? (double)root->time : 0;
    return sum;
}

static size_t limit_rows(size_t most, const ProfPage *page)
{
    return page->options->top > 0 && page->options->top < most ? page->options->top : most;
}

static ProfShortText estimate_if(bool is_estimate, ProfShortText figure)
{
    return is_estimate ? prof_format_estimate(figure) : figure;
}

static void write_function(const ProfHotFunction *hot, double whole, bool has_zones, ProfPage *page)
{
    ProfShortText self = prof_format_estimate(prof_format_duration(hot->self)),
                  share = prof_format_estimate(prof_page_format_share(hot->self, whole)), samples;
    snprintf(samples.text, sizeof samples.text, "%" PRIu64, hot->samples);
    const char *cells[] = {self.text, share.text, samples.text, NULL};
    char *place = NULL;
    if (hot->zone)
        prof_page_append(page, &place, ", in %s", hot->zone);
    else
        prof_page_append(page, &place, "%s", has_zones ? ", outside zones" : "");
    prof_page_write_cells(page, cells, hot->function->name, place ? place : "");
    free(place);
}

static void write_functions(const ProfTree *by_path, ProfPage *page)
{
    const ProfReportOptions *options = page->options;
    ProfHotFunctions hot;
    page->has_failed |=
        !prof_hot_functions_rank(&hot, by_path->top, options->is_wanted, options->data);
    bool has_zones = time_in_zones(by_path) > 0;
    size_t most = limit_rows(has_zones ? MAX_FUNCTIONS_BESIDE_ZONES : MAX_FUNCTIONS, page);
    for (size_t i = 0; i < hot.count && i < most; i++) {
        if (hot.all[i].self < fmax(options->min_share, i < 3 ? 0 : LEAST_SHARE) * hot.time)
            break;
        if (i == 0) {
            prof_page_end_line(page);
            prof_page_wrap(page, "Hottest functions, of ≈%s on a processor, from %s sample%s",
                           prof_format_duration(hot.time).text,
                           prof_page_format_count(hot.samples).text, hot.samples == 1 ? "" : "s");
            prof_page_write_cells(page, (const char *[]){"self", "share", "samples", NULL}, "name",
                                  "");
        }
        write_function(&hot.all[i], hot.time, has_zones, page);
    }
    prof_hot_functions_clear(&hot);
}

typedef struct {
    const char *name;
    ProfStateTimes times; /* in its self time, on all paths */
} Zone;

static double waited(const Zone *zone)
{
    return zone->times.ns[PROF_THREAD_RUNNABLE] + zone->times.ns[PROF_THREAD_BLOCKED];
}

static int compare_waits(const void *a, const void *b)
{
    return (waited(a) < waited(b)) - (waited(a) > waited(b));
}

static void add_paths(Zone *zones, const ProfTree *by_path, const ProfTree *by_name,
                      const ProfReportOptions *options)
{
    for (const ProfNode *node = by_path->top; (node = prof_node_next(node));) {
        ProfStateTimes own = prof_node_own_state_times(node);
        const ProfNode *named = own.sum > 0 ? prof_merge_find_by_name(by_name, node) : NULL;
        if (!named || (options->is_wanted && !options->is_wanted(node, options->data)))
            continue;
        Zone *zone = &zones[named->number];
        zone->name = named->name;
        zone->times.sum += own.sum;
        zone->times.is_estimate |= own.is_estimate;
        for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++)
            zone->times.ns[state] += own.ns[state];
    }
}

static void write_zone(const Zone *zone, ProfPage *page)
{
    const ProfStateTimes *times = &zone->times;
    ProfShortText blocked = prof_format_duration(times->ns[PROF_THREAD_BLOCKED]),
                  runnable = prof_format_duration(times->ns[PROF_THREAD_RUNNABLE]),
                  share = prof_page_format_share(waited(zone), times->sum);
    prof_page_write_cells(page,
                          (const char *[]){estimate_if(times->is_estimate, blocked).text,
                                           estimate_if(times->is_estimate, runnable).text,
                                           estimate_if(times->is_estimate, share).text, NULL},
                          zone->name,
                          times->ns[PROF_THREAD_BLOCKED] >= times->ns[PROF_THREAD_RUNNABLE]
                              ? " is blocked"
                              : " waits for a processor");
}

static void write_waiting_zones(const ProfTree *by_path, const ProfTree *by_name, ProfPage *page)
{
    size_t room = by_name->node_count + 1, count = 0;
    Zone *zones = calloc(room, sizeof *zones);
    if (!zones) {
        page->has_failed = true;
        return;
    }
    add_paths(zones, by_path, by_name, page->options);
    double least = fmax(page->options->min_share, LEAST_SHARE) * time_in_zones(by_path);
    for (size_t i = 0; i < room; i++)
        if (prof_state_share(&zones[i].times, PROF_THREAD_RUNNING) < 0.5 &&
            waited(&zones[i]) >= least)
            zones[count++] = zones[i];
    qsort(zones, count, sizeof *zones, compare_waits);
    if (count > 0) {
        prof_page_end_line(page);
        prof_page_write_cells(page, (const char *[]){"blocked", "runnable", "of self", NULL},
                              "zones that mostly wait", "");
    }
    for (size_t i = 0; i < count && i < limit_rows(MAX_WAITING_ZONES, page); i++)
        write_zone(&zones[i], page);
    free(zones);
}

void prof_samples_write_summary(const ProfTree *by_path, const ProfTree *by_name, ProfPage *page)
{
    write_functions(by_path, page);
    write_waiting_zones(by_path, by_name, page);
}
