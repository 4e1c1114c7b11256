#include "snapshot/report/call-sites.h"

#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/text/name-forms.h"
#include "snapshot/text/safe-text.h"

#include <stdlib.h>
#include <string.h>

#define ROWS_ON_SCREEN 6
#define MAX_COMMAND_WIDTH 28

typedef struct {
    const ProfNode **all; /* most time first */
    size_t count;
    double total;
} Sites;

static int compare_totals(const void *a, const void *b)
{
    const ProfNode *first = *(const ProfNode *const *)a, *second = *(const ProfNode *const *)b;
    if (first->figures->total != second->figures->total)
        return first->figures->total < second->figures->total ? 1 : -1;
    return (first->number > second->number) - (first->number < second->number);
}

static Sites list_sites(const ProfNode *device, const ProfNode **room)
{
    Sites sites = {.all = room};
    PROF_FOR_EACH_CHILD (command, device) {
        PROF_FOR_EACH_CHILD (site, command) {
            if (site->kind == PROF_KIND_SITE && site->figures->count > 0) {
                sites.all[sites.count++] = site;
                sites.total += (double)site->figures->total;
            }
        }
    }
    qsort(sites.all, sites.count, sizeof(ProfNode *), compare_totals);
    return sites;
}

/* A site's file is given without its folder, unless another of that name is in the table. */
static const char *shorten_location(const ProfNode *site, const Sites *sites, size_t shown)
{
    const char *location = prof_node_fields(site).location, *file = basename(location);
    for (size_t i = 0; i < shown; i++) {
        const char *other = prof_node_fields(sites->all[i]).location;
        if (other && strcmp(basename(other), file) == 0 && strcmp(other, location) != 0)
            return location;
    }
    return file;
}

static double share_of(double ns, const Sites *sites)
{
    return sites->total > 0 ? 100 * ns / sites->total : 0;
}

static size_t put_cell(const char *text, size_t width, bool is_number, FILE *out)
{
    size_t needed = prof_text_width(text);
    int padding = needed < width ? (int)(width - needed) : 0;
    fprintf(out, "%*s", is_number ? padding : 0, "");
    prof_text_write_shortened(out, text, is_number ? SIZE_MAX : width);
    fprintf(out, "%*s  ", is_number ? 0 : padding, "");
    return (is_number && needed > width ? needed : width) + 2;
}

enum {
    CALLS,
    TOTAL,
    SHARE,
    MEAN,
    COMMAND,
    CELLS
};

/* Writes all but the site, and returns how many columns that took. */
static size_t start_line(const char *const cells[CELLS], size_t command_width, ProfPage *page)
{
    static const struct {
        size_t width, least_page_width;
    } numbers[COMMAND] = {{9, 50}, {8, 0}, {7, 90}, {8, 110}};
    size_t used = 0, width = prof_page_room_after(page, 0);
    for (int i = 0; i < COMMAND; i++)
        if (width >= numbers[i].least_page_width)
            used += put_cell(cells[i], numbers[i].width, true, page->out);
    return used + put_cell(cells[COMMAND], command_width < width / 4 ? command_width : width / 4,
                           false, page->out);
}

static char *dup_name(const ProfNode *site, const char *location, size_t room, ProfPage *page)
{
    const char *function = prof_node_fields(site).description;
    char *name = NULL;
    /* In little room, the function says more than its class. */
    if (function && prof_text_width(function) + prof_text_width(location) + strlen(" ()") > room)
        function = prof_name_without_scope(function);
    if (function)
        prof_page_append(page, &name, "%s (%s)", function, location);
    else
        prof_page_append(page, &name, "%s", location);
    return name;
}

static void write_site(const ProfNode *site, const Sites *sites, size_t shown, size_t command_width,
                       ProfPage *page)
{
    double total = (double)site->figures->total;
    char share[16], *name = NULL;
    snprintf(share, sizeof share, "%.1f %%", share_of(total, sites));
    size_t used =
        start_line((const char *[]){prof_page_format_count(site->figures->count).text,
                                    prof_format_duration(total).text, share,
                                    prof_format_duration(total / (double)site->figures->count).text,
                                    prof_node_title(site->parent)},
                   command_width, page);
    if (prof_node_fields(site).location)
        name = dup_name(site, shorten_location(site, sites, shown),
                        prof_page_room_after(page, used), page);
    else /* a CSV file may have lost the column */
        prof_page_append(page, &name, "%s", site->name);
    if (site->figures->inexact)
        prof_page_append(page, &name, " [not exact]");
    prof_page_finish_line(page, used, name ? name : "");
    free(name);
}

static void write_table(const ProfNode *device, const Sites *sites, ProfPage *page)
{
    const ProfReportOptions *options = page->options;
    size_t most = options->top > 0 ? options->top : options->height > 0 ? ROWS_ON_SCREEN : SIZE_MAX;
    size_t shown = 0, command_width = strlen("command");
    double rest = sites->total;
    for (; shown < sites->count && shown < most &&
           (double)sites->all[shown]->figures->total >= options->min_share * sites->total;
         shown++) {
        size_t width = prof_text_width(prof_node_title(sites->all[shown]->parent));
        command_width = width > command_width ? width : command_width;
        rest -= (double)sites->all[shown]->figures->total;
    }
    if (options->width > 0 && command_width > MAX_COMMAND_WIDTH)
        command_width = MAX_COMMAND_WIDTH;

    prof_page_end_line(page);
    prof_page_wrap(page, "Call sites on %s: shares are of %s in commands", device->name,
                   prof_format_duration(sites->total).text);
    const char *const titles[CELLS] = {"calls", "total", "share", "mean", "command"};
    prof_page_finish_line(page, start_line(titles, command_width, page), "enqueued by");
    for (size_t i = 0; i < shown; i++)
        write_site(sites->all[i], sites, shown, command_width, page);
    if (shown < sites->count)
        prof_page_wrap(page, "  %s more, %.1f %%; --all%s shows them",
                       prof_page_format_count(sites->count - shown).text, share_of(rest, sites),
                       prof_report_has_filter(options) ? " alone" : "");
}

static bool has_sites(const ProfSnapshot *snapshot)
{
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
        PROF_FOR_EACH_CHILD (child, track)
            if (child->kind == PROF_KIND_SITE)
                return true;
    return false;
}

void prof_call_sites_write(const ProfSnapshot *snapshot, ProfPage *page)
{
    /* A site has no path for a filter to match, and no metric but time. */
    if (page->options->is_brief || page->options->is_wanted || page->options->metric ||
        !has_sites(snapshot))
        return;
    ProfTree *tallies = prof_merge_tallies(snapshot);
    const ProfNode **room = tallies ? calloc(tallies->node_count, sizeof(ProfNode *)) : NULL;
    page->has_failed |= !room;
    for (const ProfNode *device = room ? tallies->top->first_child : NULL; device;
         device = device->next_sibling) {
        Sites sites = list_sites(device, room);
        if (sites.count > 0)
            write_table(device, &sites, page);
    }
    free(room);
    prof_tree_unref(tallies);
}
