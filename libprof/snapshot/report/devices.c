#include "snapshot/report/devices.h"

#include "snapshot/analysis/tally-sums.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/text/safe-text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DEVICES_ON_SCREEN 4
#define ROWS_ON_SCREEN 4
#define GAP_ROWS 12

static ProfShortText count_of(double count)
{
    return prof_page_format_count((uint64_t)count);
}

static void write_indented(const char *lead, const char *text, ProfPage *page)
{
    char *line = NULL;
    prof_page_append(page, &line, "    %s%s", lead, text);
    prof_page_finish_line(page, 0, line);
    free(line);
}

static char *dup_device_name(const ProfNode *device, ProfPage *page)
{
    char *name = NULL;
    prof_page_append(page, &name, "%s", device->name);
    if (prof_node_details(device)->capacity.count > 1)
        prof_page_append(page, &name, " (%" PRIu32 " processes together)",
                         prof_node_details(device)->capacity.count);
    return name;
}

static void append_part(char **text, const char *title, double ns, ProfPage *page)
{
    if (ns > 0)
        prof_page_append(page, text, "%s%s %s", *text ? ", " : "", title,
                         prof_format_duration(ns).text);
}

static void write_usage(const ProfNode *device, ProfDeviceUsage usage, ProfPage *page)
{
    char *name = dup_device_name(device, page), *parts = NULL;
    prof_page_write_cells(page,
                          (const char *[]){prof_format_duration(usage.busy).text,
                                           prof_page_format_share(usage.busy, usage.span).text,
                                           prof_format_duration(usage.idle).text, NULL},
                          name, usage.is_inexact ? " [not exact]" : "");
    append_part(&parts, "kernels", usage.kernels, page);
    append_part(&parts, "transfers", usage.transfers, page);
    append_part(&parts, "both at once", usage.both, page);
    append_part(&parts, "other commands", usage.other, page);
    if (parts && !page->options->is_brief)
        write_indented("Busy with ", parts, page);
    free(parts);
    free(name);
}

/* The list has less room than the summary. */
static char *dup_gap_cause(const ProfNode *gap, bool is_terse, ProfPage *page)
{
    char *text = NULL;
    const char *command;
    ProfIdleCause cause = prof_idle_cause(gap, &command);
    const char *own_code = is_terse ? "own code" : "its own code";
    if (cause == PROF_IDLE_WHILE_QUEUED)
        prof_page_append(page, &text, "%s %s", command,
                         is_terse ? "not yet started" : "was enqueued, but had not started");
    else
        prof_page_append(page, &text, "%s%s, after %s", is_terse ? "" : "host in ",
                         cause == PROF_IDLE_IN_OWN_CODE ? own_code : gap->name, command);
    return text;
}

static void write_main_gap(const ProfNode *device, ProfRanked *gaps, ProfPage *page)
{
    prof_rank_tallies(gaps, device, PROF_KIND_IDLE);
    char *cause = gaps->count > 0 ? dup_gap_cause(gaps->top[0].node, false, page) : NULL;
    char lead[80];
    if (cause) {
        snprintf(lead, sizeof lead,
                 "Idle for %s: ", prof_format_duration((double)gaps->top[0].figures->total).text);
        write_indented(lead, cause, page);
    }
    free(cause);
}

static char *dup_memory(const ProfNode *device, const ProfFigures *memory, ProfRanked *scratch,
                        ProfPage *page)
{
    char *text = NULL;
    prof_rank_tallies(scratch, device, PROF_KIND_UNRELEASED);
    prof_page_append(
        page, &text, "%s at its peak",
        memory->missing & PROF_MISSING_MAX ? "?" : prof_format_bytes((double)memory->max).text);
    if (prof_node_details(device)->capacity.count > 1)
        prof_page_append(page, &text, " in one process");
    if (memory->open > 0)
        prof_page_append(page, &text, ", %s %s", prof_format_bytes((double)memory->open).text,
                         scratch->total == (double)memory->open ? "unreleased at exit"
                                                                : "still live");
    return text;
}

static char *dup_failure(const ProfNode *failure, ProfPage *page)
{
    char *text = NULL;
    const char *kernel = prof_failure_kernel(failure);
    prof_page_append(page, &text, "%s%s%s: %s", failure->name, kernel ? " of " : "",
                     kernel ? kernel : "", prof_failure_error(failure));
    return text;
}

static void write_main_failure(const ProfRanked *failures, ProfPage *page)
{
    if (failures->count == 0 || prof_failure_is_query(failures->top[0].node))
        return;
    char *text = dup_failure(failures->top[0].node, page);
    double count = (double)failures->top[0].figures->count;
    if (failures->offered > 1)
        prof_page_append(page, &text, "; and %s more", count_of(failures->calls - count).text);
    prof_page_end_line(page);
    prof_page_wrap(page, "Failed: %s × %s", count_of(count).text, text ? text : "");
    free(text);
}

/* Not on the stack, which in a host may be a small thread's. */
static ProfRanked *new_ranked(ProfPage *page)
{
    ProfRanked *ranked = malloc(sizeof *ranked);
    page->has_failed |= !ranked;
    return ranked;
}

static size_t devices_to_show(const ProfPage *page)
{
    return page->options->height > 0 ? DEVICES_ON_SCREEN : SIZE_MAX;
}

void prof_devices_write_summary(const ProfTree *tallies, ProfPage *page)
{
    ProfRanked *ranked = new_ranked(page);
    if (!ranked)
        return;
    size_t count = 0;
    PROF_FOR_EACH_CHILD (device, tallies->top) {
        ProfDeviceUsage usage = prof_device_usage(device);
        if (!usage.has_commands || count++ >= devices_to_show(page))
            continue;
        if (count == 1) {
            prof_page_end_line(page);
            prof_page_write_cells(page, (const char *[]){"busy", "share", "idle", NULL},
                                  "device, from its first command to its last", "");
        }
        write_usage(device, usage, page);
        if (page->options->is_brief)
            continue;
        write_main_gap(device, ranked, page);
        char *memory = usage.memory ? dup_memory(device, usage.memory, ranked, page) : NULL;
        if (memory)
            write_indented("Memory: ", memory, page);
        free(memory);
    }
    if (count > devices_to_show(page))
        prof_page_wrap(page, "    %zu more; --all shows them", count - devices_to_show(page));
    prof_rank_tallies(ranked, tallies->top->first_child, PROF_KIND_ERROR);
    write_main_failure(ranked, page);
    free(ranked);
}

static size_t rows_to_show(const ProfRanked *ranked, size_t most, const ProfPage *page)
{
    most = page->options->height > 0 ? ROWS_ON_SCREEN : most;
    return ranked->count < most ? ranked->count : most;
}

/* The line has that many `cells`, of which the first two are a count and a total. */
static void write_rest(const ProfRanked *ranked, size_t shown, ProfScale scale, size_t cells,
                       ProfPage *page)
{
    double calls = ranked->calls, total = ranked->total;
    for (size_t i = 0; i < shown; i++) {
        calls -= (double)ranked->top[i].figures->count;
        total -= (double)ranked->top[i].figures->total;
    }
    char others[96];
    snprintf(others, sizeof others, "%s more; a CSV file has them all",
             count_of((double)(ranked->offered - shown)).text);
    ProfShortText count = count_of(calls), amount = prof_format_amount(total, scale);
    const char *texts[] = {count.text, amount.text, "", "", NULL};
    texts[cells] = NULL;
    if (ranked->offered > shown)
        prof_page_write_cells(page, texts, others, "");
}

/* Where a zone and a command do not fit on one line, the command gets the next. */
static void write_gap(const char *const *cells, const ProfNode *gap, ProfPage *page)
{
    const char *command, *marks = gap->figures->inexact ? " [not exact]" : "";
    const char *blanks[] = {"", "", "", cells[3] ? "" : NULL, NULL};
    char *cause = dup_gap_cause(gap, true, page);
    if (cause && prof_idle_cause(gap, &command) == PROF_IDLE_IN_ZONE &&
        prof_text_width(cause) + strlen(marks) > prof_page_room_after_cells(page, cells)) {
        char *after = cause + strlen(gap->name) + strlen(",");
        *after++ = '\0';
        prof_page_write_cells(page, cells, cause, "");
        prof_page_write_cells(page, blanks, after, marks);
    } else {
        prof_page_write_cells(page, cells, cause, marks);
    }
    free(cause);
}

static void write_gaps(const ProfNode *device, ProfRanked *gaps, ProfPage *page)
{
    prof_rank_tallies(gaps, device, PROF_KIND_IDLE);
    if (gaps->count == 0)
        return;
    prof_page_end_line(page);
    prof_page_wrap(page, "Idle gaps of %s", device->name);
    /* A CSV file does not say when, and several runs have no common start. */
    bool has_times =
        gaps->top[0].figures->max_at > 0 && prof_node_details(device)->capacity.count == 1;
    prof_page_write_cells(
        page, (const char *[]){"gaps", "total", "longest", has_times ? "at" : NULL, NULL}, "cause",
        "");
    size_t shown = rows_to_show(gaps, GAP_ROWS, page);
    for (size_t i = 0; i < shown; i++) {
        const ProfFigures *figures = gaps->top[i].figures;
        write_gap(
            (const char *[]){count_of((double)figures->count).text,
                             prof_format_duration((double)figures->total).text,
                             prof_statistic_text(gaps->top[i].node, PROF_STAT_MAX).text,
                             has_times ? prof_format_duration((double)figures->max_at).text : NULL,
                             NULL},
            gaps->top[i].node, page);
    }
    write_rest(gaps, shown, PROF_SCALE_TIME, has_times ? 4 : 3, page);
}

static void write_bytes(const ProfRanked *ranked, const char *title, ProfPage *page)
{
    if (ranked->count == 0)
        return;
    prof_page_write_cells(page, (const char *[]){"count", "bytes", NULL}, title, "");
    size_t shown = rows_to_show(ranked, PROF_MAX_RANKED, page);
    for (size_t i = 0; i < shown; i++) {
        char *path = prof_node_dup_path(ranked->top[i].node);
        page->has_failed |= !path;
        prof_page_write_cells(
            page,
            (const char *[]){count_of((double)ranked->top[i].figures->count).text,
                             prof_format_bytes((double)ranked->top[i].figures->total).text, NULL},
            path, "");
        free(path);
    }
    write_rest(ranked, shown, PROF_SCALE_BYTES, 2, page);
}

static void write_memory(const ProfTree *tallies, const ProfTree *by_path, ProfRanked *ranked,
                         ProfPage *page)
{
    size_t count = 0;
    PROF_FOR_EACH_CHILD (device, tallies->top) {
        const ProfFigures *memory = prof_device_usage(device).memory;
        if (!memory || count++ >= devices_to_show(page))
            continue;
        char *text = dup_memory(device, memory, ranked, page);
        if (count == 1)
            prof_page_end_line(page);
        prof_page_wrap(page, "Memory of %s: %s", device->name, text ? text : "");
        free(text);
        write_bytes(ranked, "unreleased at exit, from", page);
    }
    prof_rank_by_metric(ranked, by_path, PROF_METRIC_DEVICE_ALLOCATED);
    write_bytes(ranked, "allocated in", page);
    prof_rank_by_metric(ranked, by_path, PROF_METRIC_UPLOADED);
    if (ranked->count > 0)
        prof_page_wrap(page, "CL_MEM_COPY_HOST_PTR uploaded %s of that",
                       prof_format_bytes(ranked->total).text);
}

static void write_failures(const ProfRanked *failures, ProfPage *page)
{
    if (failures->count == 0)
        return;
    prof_page_end_line(page);
    prof_page_wrap(page, "OpenCL calls that failed");
    size_t shown = rows_to_show(failures, PROF_MAX_RANKED, page);
    for (size_t i = 0; i < shown; i++) {
        char *text = dup_failure(failures->top[i].node, page);
        prof_page_write_cells(
            page, (const char *[]){count_of((double)failures->top[i].figures->count).text, NULL},
            text, "");
        free(text);
    }
    write_rest(failures, shown, PROF_SCALE_PLAIN, 1, page);
}

void prof_devices_write_lists(const ProfTree *tallies, const ProfTree *by_path, ProfPage *page)
{
    ProfRanked *ranked = new_ranked(page);
    if (!ranked)
        return;
    size_t count = 0;
    PROF_FOR_EACH_CHILD (device, tallies->top)
        if (prof_device_usage(device).has_commands && count++ < devices_to_show(page) / 2)
            write_gaps(device, ranked, page);
    write_memory(tallies, by_path, ranked, page);
    prof_rank_tallies(ranked, tallies->top->first_child, PROF_KIND_ERROR);
    write_failures(ranked, page);
    free(ranked);
}
