#include "snapshot/report/summary.h"

#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/overhead-estimate.h"
#include "snapshot/analysis/ranking.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/output/wording.h"
#include "snapshot/report/devices.h"
#include "snapshot/report/samples-summary.h"
#include "snapshot/report/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MAX_GROUPS 5
#define MAX_ZONES 12
#define MAX_ZONES_BESIDE_DEVICES 4
#define MAX_COMMANDS 4
#define LEAST_SHARE 0.01
#define NOTABLE_OVERHEAD 0.05

static void write_group(const ProfNode *root, ProfPage *page)
{
    ProfCapacity capacity = prof_track_capacity(root);
    bool has_fibers = prof_root_has_fibers(root);
    double inside = (double)root->time, wall = has_fibers ? NAN : capacity.wall;
    ProfShortText outside =
        isnan(wall) ? (ProfShortText){"?"} : prof_format_duration(fmax(wall - inside, 0));
    char *name = NULL;
    prof_page_append(page, &name, "%s", root->name);
    if (capacity.count > 1)
        prof_page_append(page, &name, " (%" PRIu32 " threads together)", capacity.count);
    prof_page_write_cells(page,
                          (const char *[]){prof_format_duration(inside).text,
                                           prof_page_format_share(inside, wall).text, outside.text,
                                           NULL},
                          name, has_fibers ? " [its fibers' zones overlap]" : "");
    free(name);
}

static void write_groups(const ProfTree *by_path, ProfPage *page)
{
    ProfRanking groups = {.most = page->options->is_brief ? 2 : MAX_GROUPS};
    double rest = 0;
    PROF_FOR_EACH_CHILD (root, by_path->top) {
        if (root->kind == PROF_KIND_THREAD && root->time > 0) {
            prof_ranking_offer(&groups, root, (double)root->time);
            rest += (double)root->time;
        }
    }
    if (groups.count == 0)
        return;
    prof_page_end_line(page);
    prof_page_write_cells(page, (const char *[]){"in zones", "of wall", "outside", NULL}, "thread",
                          "");
    for (size_t i = 0; i < groups.count; i++) {
        write_group(groups.all[i].item, page);
        rest -= groups.all[i].value;
    }
    char others[48];
    snprintf(others, sizeof others, "%zu more", groups.offered - groups.count);
    if (groups.offered > groups.count)
        prof_page_write_cells(
            page, (const char *[]){prof_format_duration(fmax(rest, 0)).text, "", "", NULL}, others,
            "");
}

/* What is known of each name. */
typedef struct {
    double overhead; /* in its self time */
    bool is_wanted;
} Name;

/* Returns the overhead in all the zones. */
static double describe_names(const ProfTree *by_path, const ProfTree *by_name, Name *names,
                             const ProfReportOptions *options)
{
    ProfOverheadFactors factors = prof_overhead_estimate_factors(by_path);
    double sum = 0;
    for (const ProfNode *node = by_path->top; (node = prof_node_next(node));) {
        const ProfNode *named = prof_merge_find_by_name(by_name, node);
        if (!named)
            continue;
        double overhead = prof_overhead_estimate_in_self(node, factors);
        sum += overhead;
        names[named->number].overhead += overhead;
        names[named->number].is_wanted |=
            !options->is_wanted || options->is_wanted(node, options->data);
    }
    return sum;
}

static bool has_several_devices(const ProfTree *tree)
{
    size_t count = 0;
    PROF_FOR_EACH_CHILD (root, tree->top)
        count += root->kind == PROF_KIND_DEVICE;
    return count > 1;
}

static void write_name(const ProfNode *node, double value, double whole, ProfPage *page)
{
    char *name = NULL, marks[48];
    prof_page_append(page, &name, "%s", prof_node_title(node));
    if (node->kind != PROF_KIND_ZONE)
        prof_page_append(page, &name, " [%s]", prof_kind_name(node->kind));
    if (node->kind != PROF_KIND_ZONE && has_several_devices(prof_node_tree(node)))
        prof_page_append(page, &name, " on %s", node->root->name);
    snprintf(marks, sizeof marks, "%s%s", node->figures->inexact ? " [not exact]" : "",
             node->figures->open_calls > 0 ? " [open]" : "");
    prof_page_write_cells(page,
                          (const char *[]){prof_format_duration(value).text,
                                           prof_page_format_share(value, whole).text,
                                           prof_statistic_text(node, PROF_STAT_CALLS).text, NULL},
                          name, marks);
    free(name);
}

/* Ranks the names under all the roots of one kind. `overhead` is 0, or the sum of what to subtract.
 */
static void write_names(const ProfTree *by_name, const Name *names, ProfKind kind, size_t most,
                        double overhead, ProfPage *page)
{
    const ProfReportOptions *options = page->options;
    ProfRanking ranking = {.most = options->top > 0 && options->top < most ? options->top : most};
    double whole = -overhead;
    PROF_FOR_EACH_CHILD (root, by_name->top)
        whole += root->kind == kind ? (double)root->time : 0;
    for (const ProfNode *root = by_name->top->first_child; root; root = root->next_sibling) {
        for (const ProfNode *node = root->first_child; node && root->kind == kind;
             node = node->next_sibling) {
            double value = (double)node->self - (overhead > 0 ? names[node->number].overhead : 0);
            if ((node->kind == PROF_KIND_ZONE || prof_kind_is_command(node->kind)) &&
                names[node->number].is_wanted && value > 0 && value >= options->min_share * whole)
                prof_ranking_offer(&ranking, node, value);
        }
    }
    if (ranking.count == 0)
        return;
    prof_page_end_line(page);
    if (overhead > 0)
        prof_page_wrap(page, "Most self time, less libprof's overhead, which is estimated at %s",
                       prof_format_duration(overhead).text);
    else
        prof_page_wrap(
            page, "Most %s time, of %s in %s", kind == PROF_KIND_THREAD ? "self" : "device",
            prof_format_duration(whole).text, kind == PROF_KIND_THREAD ? "zones" : "commands");
    prof_page_write_cells(
        page, (const char *[]){kind == PROF_KIND_THREAD ? "self" : "total", "share", "calls", NULL},
        "name", "");
    for (size_t i = 0; i < ranking.count && (i < 3 || ranking.all[i].value >= LEAST_SHARE * whole);
         i++)
        write_name(ranking.all[i].item, ranking.all[i].value, whole, page);
}

void prof_summary_write(const ProfTree *by_path, const ProfTree *by_name, const ProfTree *tallies,
                        ProfPage *page)
{
    write_groups(by_path, page);
    prof_devices_write_summary(tallies, page);
    if (page->options->is_brief)
        return;
    Name *names = calloc(by_name->node_count + 1, sizeof *names);
    if (!names) {
        page->has_failed = true;
        return;
    }
    double overhead = describe_names(by_path, by_name, names, page->options), in_zones = 0;
    bool has_devices = false;
    PROF_FOR_EACH_CHILD (root, by_name->top) {
        has_devices |= root->kind == PROF_KIND_DEVICE;
        in_zones += root->kind == PROF_KIND_THREAD ? (double)root->time : 0;
    }
    /* Where nearly all is overhead, what is left is only the error of the estimate. */
    bool subtracts =
        overhead >= NOTABLE_OVERHEAD * in_zones && overhead <= (1 - NOTABLE_OVERHEAD) * in_zones;
    write_names(by_name, names, PROF_KIND_THREAD,
                has_devices || prof_samples_exist(by_name) ? MAX_ZONES_BESIDE_DEVICES : MAX_ZONES,
                subtracts ? overhead : 0, page);
    write_names(by_name, names, PROF_KIND_DEVICE, MAX_COMMANDS, 0, page);
    prof_samples_write_summary(by_path, by_name, page);
    free(names);
}
