#include "snapshot/report/culprit-tables.h"

#include "snapshot/analysis/culprits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROWS_ON_SCREEN 3
#define ROWS_IN_FILE 8
#define LEAST_SHARE 0.01

typedef struct {
    const ProfTree *by_path;
    const ProfReportOptions *options;
} Wanted;

/* The node of the tree by path with the same names as `zone`, or NULL. */
static const ProfNode *find_zone(const ProfTree *by_path, const char *thread, const ProfNode *zone)
{
    if (zone == zone->root)
        return prof_tree_find(by_path, by_path->top, PROF_KIND_THREAD, thread);
    const ProfNode *parent = find_zone(by_path, thread, zone->parent);
    return parent ? prof_tree_find(by_path, parent, PROF_KIND_ZONE, zone->name) : NULL;
}

static bool is_wanted(const char *thread, const ProfNode *zone, const void *data)
{
    const Wanted *wanted = data;
    const ProfNode *node = zone ? find_zone(wanted->by_path, thread, zone) : NULL;
    return node && wanted->options->is_wanted(node, wanted->options->data);
}

static size_t rows_to_show(const ProfCulprits *culprits, const ProfPage *page)
{
    const ProfReportOptions *options = page->options;
    size_t most = options->top > 0      ? options->top
                  : options->is_brief   ? 1
                  : options->height > 0 ? ROWS_ON_SCREEN
                                        : ROWS_IN_FILE;
    size_t shown = 0;
    for (; shown < culprits->count && shown < most; shown++) {
        const ProfCulprit *row = &culprits->rows[shown];
        bool is_frequent = !row->holder_zone && row->count >= LEAST_SHARE * culprits->all_count;
        if (shown > 0 && options->top == 0 && !is_frequent &&
            row->total < LEAST_SHARE * culprits->all_total)
            break;
    }
    return shown;
}

static void append_place(char **text, const char *zone, const char *thread, ProfPage *page)
{
    if (strcmp(zone, PROF_OUTSIDE_ZONES) == 0)
        prof_page_append(page, text, "%s, outside zones", thread);
    else
        prof_page_append(page, text, "%s on %s", zone, thread);
}

static void write_wait(const ProfCulprit *row, ProfPage *page)
{
    char *text = NULL;
    append_place(&text, row->zone, row->thread, page);
    if (strcmp(row->holder_zone, PROF_LOCK_UNKNOWN) == 0) {
        prof_page_append(page, &text, "; holder unknown");
    } else {
        prof_page_append(page, &text, "; held by ");
        append_place(&text, row->holder_zone, row->holder_thread, page);
    }
    prof_page_write_cells(
        page,
        (const char *[]){prof_format_duration(row->total).text,
                         prof_page_format_count((uint64_t)row->count).text,
                         isnan(row->max) ? "?" : prof_format_duration(row->max).text, NULL},
        text, row->is_inexact ? " [not exact]" : "");
    free(text);
}

static void write_waits(const ProfCulprits *waits, ProfPage *page)
{
    if (waits->count == 0)
        return;
    char title[96];
    snprintf(title, sizeof title, "waited for a lock, of %s in all",
             prof_format_duration(waits->all_total).text);
    prof_page_end_line(page);
    prof_page_write_cells(page, (const char *[]){"total", "waits", "longest", NULL}, title, "");
    for (size_t i = 0, shown = rows_to_show(waits, page); i < shown; i++)
        write_wait(&waits->rows[i], page);
}

static ProfShortText format_per_call(const ProfCulprit *row)
{
    if (row->zone_calls == 0)
        return (ProfShortText){""};
    double each = row->count / row->zone_calls;
    return each < 0.5 ? (ProfShortText){"<1"} : prof_page_format_count((uint64_t)round(each));
}

static void write_allocations(const ProfCulprits *allocations, ProfPage *page)
{
    if (allocations->count == 0)
        return;
    char title[96];
    snprintf(title, sizeof title, "allocated, of %s in all",
             prof_format_bytes(allocations->all_total).text);
    prof_page_end_line(page);
    prof_page_write_cells(page, (const char *[]){"bytes", "mallocs", "per call", NULL}, title, "");
    for (size_t i = 0, shown = rows_to_show(allocations, page); i < shown; i++) {
        const ProfCulprit *row = &allocations->rows[i];
        char *text = NULL;
        append_place(&text, row->zone, row->thread, page);
        prof_page_write_cells(page,
                              (const char *[]){prof_format_bytes(row->total).text,
                                               prof_page_format_count((uint64_t)row->count).text,
                                               format_per_call(row).text, NULL},
                              text, row->is_inexact ? " [not exact]" : "");
        free(text);
    }
}

void prof_culprit_tables_write(const ProfSnapshot *snapshot, const ProfTree *by_path,
                               ProfPage *page)
{
    ProfCulpritFilter filter = {page->options->is_wanted ? is_wanted : NULL,
                                &(Wanted){by_path, page->options},
                                page->options->has_threads_apart};
    /* Not on the stack, which in a host may be a small thread's. */
    ProfCulprits *culprits = malloc(sizeof *culprits);
    if (!culprits) {
        page->has_failed = true;
        return;
    }
    page->has_failed |= !prof_culprits_of_locks(culprits, snapshot, filter);
    write_waits(culprits, page);
    prof_culprits_clear(culprits);
    page->has_failed |= !prof_culprits_of_allocations(culprits, snapshot, filter);
    write_allocations(culprits, page);
    prof_culprits_clear(culprits);
    free(culprits);
}
