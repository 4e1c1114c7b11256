#include "core/view/device-facts.h"

#include "core/base/display-format.h"
#include "core/base/out-of-memory.h"
#include "snapshot/analysis/tally-sums.h"
#include "snapshot/model/parsed-path.h"

#include <glib/gi18n.h>

static void list_free(gpointer data)
{
    ProfFactList *list = data;
    for (guint i = 0; i < list->count; i++) {
        g_free(list->facts[i].figure);
        g_free(list->facts[i].text);
        g_free(list->facts[i].detail);
    }
    g_free(list->title);
    g_free(list->subtitle);
    g_free(list);
}

/* Makes `text` (transfer full) printable. */
static char *take(char *text)
{
    g_autofree char *given = text;
    return given ? prof_dup_printable(given) : NULL;
}

/* All texts are (transfer full), here and below. */
static ProfFactList *add_list(GPtrArray *lists, char *title, char *subtitle)
{
    ProfFactList *list = g_new0(ProfFactList, 1);
    list->title = take(title);
    list->subtitle = take(subtitle);
    g_ptr_array_add(lists, list);
    return list;
}

static ProfFact *add_fact(ProfFactList *list, ProfShortText figure, char *text, char *detail)
{
    list->facts[list->count] =
        (ProfFact){g_strdup(figure.text), take(text), take(detail), PROF_FACT_PLAIN, 0};
    return &list->facts[list->count++];
}

typedef void (*RowFunc)(ProfFactList *list, const ProfNode *node, const ProfFigures *figures);

/* Fills the rest of the list. If they do not all fit, the last line sums up the others. */
static void add_ranked(ProfFactList *list, const ProfRanked *ranked, ProfScale scale, RowFunc add)
{
    size_t room = PROF_MAX_FACTS - list->count;
    size_t shown = ranked->offered <= room ? ranked->offered : room - 1;
    double rest = ranked->total;
    for (size_t i = 0; i < shown; i++) {
        add(list, ranked->top[i].node, ranked->top[i].figures);
        rest -= (double)ranked->top[i].figures->total;
    }
    gulong others = ranked->offered - shown;
    if (others > 0)
        add_fact(list, prof_format_amount(rest, scale),
                 g_strdup_printf(g_dngettext(NULL, "%s other", "%s others", others),
                                 prof_format_count(others).text),
                 NULL);
}

/* The page names a sole device once, above the cards. */
static char *dup_device_name(const ProfNode *device, gboolean is_inexact)
{
    gboolean is_alone =
        device->parent->first_child->next_sibling == device && !device->next_sibling;
    GString *name = g_string_new(is_alone ? "" : device->name);
    guint count = prof_node_details(device)->capacity.count;
    if (count > 1)
        g_string_append_printf(name, g_dngettext(NULL, " · %u process", " · %u processes", count),
                               count);
    if (is_inexact)
        g_string_append_printf(name, " · %s", _("Not exact"));
    if (is_alone && name->len > 0)
        g_string_erase(name, 0, strlen(" · "));
    return g_string_free(name, FALSE);
}

static double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void add_usage(GPtrArray *lists, const ProfNode *device, ProfDeviceUsage usage)
{
    const struct {
        double ns;
        const char *title;
    } parts[] = {[PROF_FACT_KERNELS] = {usage.kernels, _("Kernels")},
                 [PROF_FACT_BOTH] = {usage.both, _("Kernels and transfers at once")},
                 [PROF_FACT_TRANSFERS] = {usage.transfers, _("Transfers")},
                 [PROF_FACT_OTHER] = {usage.other, _("Other commands")},
                 [PROF_FACT_IDLE] = {usage.idle, _("Idle")}};
    ProfFactList *list =
        add_list(lists,
                 g_strdup_printf(_("Busy for %.1f%% of %s"), 100 * share_of(usage.busy, usage.span),
                                 prof_format_duration(usage.span).text),
                 dup_device_name(device, usage.is_inexact));
    for (int i = 0; i <= PROF_FACT_IDLE; i++) {
        if (parts[i].ns <= 0)
            continue;
        double share = share_of(parts[i].ns, usage.span);
        ProfFact *fact = add_fact(
            list, prof_format_duration(parts[i].ns), g_strdup(parts[i].title),
            g_strdup_printf(_("%.1f%% of the time from the device’s first command to its last"),
                            100 * share));
        fact->part = i;
        fact->share = share;
    }
}

static void add_gap(ProfFactList *list, const ProfNode *gap, const ProfFigures *figures)
{
    const char *command;
    ProfIdleCause cause = prof_idle_cause(gap, &command);
    GString *detail = g_string_new(NULL);
    g_string_printf(
        detail, g_dngettext(NULL, "%s gap, of %s", "%s gaps; the longest took %s", figures->count),
        prof_format_count(figures->count).text, prof_statistic_text(gap, PROF_STAT_MAX).text);
    if (figures->max_at > 0 && prof_node_details(gap->root)->capacity.count == 1)
        g_string_append_printf(detail, _(", at %s"),
                               prof_format_timestamp((int64_t)figures->max_at, 3).text);
    if (figures->inexact)
        g_string_append_printf(detail, " · %s", _("Not exact"));
    add_fact(list, prof_format_duration((double)figures->total),
             cause == PROF_IDLE_WHILE_QUEUED
                 ? g_strdup_printf(_("%s was enqueued, but had not started"), command)
             : cause == PROF_IDLE_IN_OWN_CODE
                 ? g_strdup_printf(_("Host in its own code, after %s"), command)
                 : g_strdup_printf(_("Host in %s, after %s"), gap->name, command),
             g_string_free(detail, FALSE));
}

static char *dup_allocations(uint64_t count)
{
    return g_strdup_printf(g_dngettext(NULL, "%s allocation", "%s allocations", count),
                           prof_format_count(count).text);
}

static void add_zone(ProfFactList *list, const ProfNode *zone, const ProfFigures *figures)
{
    g_autofree char *path = prof_abort_if_null(prof_node_dup_path(zone));
    add_fact(list, prof_format_bytes((double)figures->total),
             g_strdup_printf(_("Allocated in %s"), path), dup_allocations(figures->count));
}

static void add_unreleased(ProfFactList *list, const ProfRanked *unreleased)
{
    g_autofree char *path = prof_abort_if_null(prof_node_dup_path(unreleased->top[0].node));
    add_fact(list, prof_format_bytes(unreleased->total),
             g_strdup_printf(unreleased->offered > 1 ? _("Never released; most is from %s")
                                                     : _("Never released, from %s"),
                             path),
             dup_allocations((uint64_t)unreleased->calls));
}

static ProfFactList *add_memory(GPtrArray *lists, const ProfNode *device, const ProfFigures *memory,
                                ProfRanked *unreleased)
{
    prof_rank_tallies(unreleased, device, PROF_KIND_UNRELEASED);
    ProfFactList *list =
        add_list(lists, g_strdup(_("Memory")), dup_device_name(device, memory->inexact));
    if (!(memory->missing & PROF_MISSING_MAX))
        add_fact(list, prof_format_bytes((double)memory->max),
                 g_strdup(memory->rough_max ? _("Peak, before the range") : _("Peak")), NULL);
    if (unreleased->count > 0 && unreleased->total == (double)memory->open)
        add_unreleased(list, unreleased);
    else
        add_fact(list, prof_format_bytes((double)memory->open), g_strdup(_("Live")), NULL);
    return list;
}

/* Zones' figures are of all devices, so they join a device's `list` (nullable) only if it is the
 * only one. */
static void add_allocations(GPtrArray *lists, ProfFactList *list, const ProfTree *by_path,
                            ProfRanked *ranked)
{
    prof_rank_by_metric(ranked, by_path, PROF_METRIC_UPLOADED);
    double uploaded = ranked->total;
    prof_rank_by_metric(ranked, by_path, PROF_METRIC_DEVICE_ALLOCATED);
    if (ranked->count == 0)
        return;
    if (!list)
        list = add_list(lists, g_strdup(_("Memory")), g_strdup(_("All devices")));
    if (uploaded > 0)
        add_fact(list, prof_format_bytes(uploaded), g_strdup(_("Uploaded at creation")),
                 g_strdup("CL_MEM_COPY_HOST_PTR"));
    add_ranked(list, ranked, PROF_SCALE_BYTES, add_zone);
}

static void add_failure(ProfFactList *list, const ProfNode *failure, const ProfFigures *figures)
{
    const char *kernel = prof_failure_kernel(failure);
    add_fact(
        list, prof_format_count(figures->count),
        g_strdup_printf("%s · %s", prof_failure_error(failure), kernel ? kernel : failure->name),
        g_strdup(kernel ? failure->name : NULL));
}

static void add_failures(GPtrArray *lists, const ProfRanked *failures)
{
    ProfFactList *list = add_list(lists, g_strdup(_("Failed Calls")),
                                  g_strdup(_("Errors that OpenCL returned to the program")));
    list->is_warning = !prof_failure_is_query(failures->top[0].node);
    add_ranked(list, failures, PROF_SCALE_PLAIN, add_failure);
}

GPtrArray *prof_device_facts_list(const ProfViewModel *model)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func(list_free);
    ProfRanked ranked;
    prof_rank_tallies(&ranked, model->tallies->top->first_child, PROF_KIND_ERROR);
    if (ranked.count > 0)
        add_failures(lists, &ranked);
    ProfFactList *memory = NULL;
    guint with_memory = 0;
    PROF_FOR_EACH_CHILD (device, model->tallies->top) {
        ProfDeviceUsage usage = prof_device_usage(device);
        if (usage.has_commands)
            add_usage(lists, device, usage);
        prof_rank_tallies(&ranked, device, PROF_KIND_IDLE);
        if (ranked.count > 0)
            add_ranked(add_list(lists, g_strdup(_("Idle Gaps")), dup_device_name(device, FALSE)),
                       &ranked, PROF_SCALE_TIME, add_gap);
        if (usage.memory)
            memory = add_memory(lists, device, usage.memory, &ranked);
        with_memory += usage.memory != NULL;
    }
    if (with_memory > 0)
        add_allocations(lists, with_memory == 1 ? memory : NULL,
                        model->of_time ? model->of_time : model->by_path, &ranked);
    return lists;
}

char *prof_text_of_busy_share(const ProfViewModel *model, const ProfNode *root)
{
    const ProfNode *device =
        prof_tree_find(model->tallies, model->tallies->top, PROF_KIND_DEVICE, root->name);
    ProfDeviceUsage usage =
        device && root->kind == PROF_KIND_DEVICE ? prof_device_usage(device) : (ProfDeviceUsage){0};
    return usage.has_commands ? g_strdup_printf(usage.is_inexact ? _("busy for about %.1f%% of %s")
                                                                 : _("busy for %.1f%% of %s"),
                                                100 * share_of(usage.busy, usage.span),
                                                prof_format_duration(usage.span).text)
                              : NULL;
}
