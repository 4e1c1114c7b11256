/* A device waits for the host, again and again, for much of the time that it is in use. */
#include "core/base/host-calls.h"
#include "core/findings/rule.h"
#include "snapshot/analysis/tally-sums.h"

#define LEAST_GAPS 10
#define LEAST_LIKE_GAPS 5
#define LEAST_SHARE_OF_SPAN 0.25
#define LEAST_SHARE_OF_GAPS 0.2

/* A host that waits for less of the device's work than this overlaps with it already. */
#define LEAST_WAITED_SHARE 0.1

/* No driver takes this long merely to start a command. */
#define LONG_START_NS 2e6

typedef struct {
    double waits; /* how often it waited for the device; infinite if that is not known */
    gboolean marks_iterations;
} Host;

static Host describe_host(const ProfRule *rule, double busy)
{
    const ProfNode *threads = rule->of.by_name->top->first_child;
    Host host = {0};
    gboolean has_calls = FALSE;
    double waited = 0;
    for (const ProfNode *zone = threads ? threads->first_child : NULL; zone;
         zone = zone->next_sibling) {
        ProfHostCall call = zone->kind == PROF_KIND_ZONE ? prof_host_call_of(zone->name) : 0;
        has_calls |= call != PROF_HOST_CALL_NONE;
        waited += call == PROF_HOST_CALL_WAITS ? (double)zone->time : 0;
        host.waits += call == PROF_HOST_CALL_WAITS ? (double)zone->figures->count : 0;
        host.marks_iterations |=
            zone->kind == PROF_KIND_SPAN && g_str_equal(zone->name, PROF_ITERATION_SPAN);
    }
    /* Without the layer, waits are not seen. */
    host.waits = !has_calls ? INFINITY : waited < LEAST_WAITED_SHARE * busy ? 0 : host.waits;
    return host;
}

/* A loop that has zones and marks its iterations is pacing itself while it is in none of them. */
static gboolean could_overlap(Host host, const ProfNode *gap, ProfIdleCause cause)
{
    return cause == PROF_IDLE_WHILE_QUEUED ||
           (2 * host.waits >= (double)gap->figures->count &&
            !(cause == PROF_IDLE_IN_OWN_CODE && host.marks_iterations));
}

/* The longest gaps count as ordinary ones, since they may be pauses between phases, or compiling.
 * Gaps that another rule accounts for count as nothing. */
static double recurring_time(const ProfRule *rule, const ProfNode *gap, Host host)
{
    const ProfFigures *gaps = gap->figures;
    const char *command;
    ProfIdleCause cause = prof_idle_cause(gap, &command);
    gboolean are_alike = !gaps->missing && gaps->min >= gaps->max / 2;
    if (gaps->count < (are_alike ? LEAST_LIKE_GAPS : LEAST_GAPS) ||
        prof_host_call_of(gap->name) == PROF_HOST_CALL_COMPILES ||
        !could_overlap(host, gap, cause) ||
        prof_transfers_are_small(rule, gap->root->name, command))
        return 0;
    double count = (double)gaps->count;
    double time = gaps->missing & PROF_MISSING_MAX
                      ? (double)gaps->total
                      : ((double)gaps->total - (double)gaps->max) * count / (count - 1);
    return gaps->buckets ? fmin(time, count * (double)prof_figures_percentile(gaps, 90)) : time;
}

static char *describe_gaps(const ProfNode *gap, double mean)
{
    const char *command;
    ProfIdleCause cause = prof_idle_cause(gap, &command);
    ProfShortText count = prof_format_count(gap->figures->count);
    if (cause == PROF_IDLE_WHILE_QUEUED)
        return g_strdup_printf(
            _("In each of %s gaps, %s had been enqueued but took about %s to start."), count.text,
            prof_quote(command).text, PROF_TIME(mean));
    if (cause == PROF_IDLE_IN_OWN_CODE)
        return g_strdup_printf(_("In each of %s gaps after %s, the host spent about %s in its own "
                                 "code with nothing queued."),
                               count.text, prof_quote(command).text, PROF_TIME(mean));
    return g_strdup_printf(
        _("In each of %s gaps after %s, the host spent about %s in %s with nothing queued."),
        count.text, prof_quote(command).text, PROF_TIME(mean), prof_quote(gap->name).text);
}

/* Gaps with one remedy make one finding. */
typedef enum {
    HOST_WORKS,
    HOST_SETS_UP, /* it creates or releases OpenCL objects */
    LATENCY,      /* of the driver, in starting a command or in telling of its end */
    SORT_COUNT,
} Sort;

typedef struct {
    const ProfNode *chief;
    double sum, most;
} Gaps;

static Sort sort_of(const ProfNode *gap)
{
    ProfHostCall call = prof_host_call_of(gap->name);
    if (prof_idle_cause(gap, &(const char *){NULL}) == PROF_IDLE_WHILE_QUEUED ||
        call == PROF_HOST_CALL_WAITS || g_str_has_prefix(gap->name, "clEnqueue") ||
        g_str_equal(gap->name, "clFlush"))
        return LATENCY;
    return call == PROF_HOST_CALL_NONE ? HOST_WORKS : HOST_SETS_UP;
}

static const char *advise(const ProfNode *gap, double mean, ProfDeviceUsage usage)
{
    if (prof_idle_cause(gap, &(const char *){NULL}) == PROF_IDLE_WHILE_QUEUED &&
        mean >= LONG_START_NS)
        return _("Call clFlush after enqueuing. If that does not help, the driver may be compiling "
                 "the kernel for each new work size, so use fewer sizes.");
    if (sort_of(gap) == LATENCY)
        return _("Use fewer and larger commands, and wait only after several of them.");
    if (sort_of(gap) == HOST_SETS_UP)
        return _("Create buffers, kernels and queues once, and use them again.");
    /* Overlapping them can save only the shorter of the two. */
    if (usage.busy < usage.idle / 10)
        return _("Unless it paces itself or waits for input, the host is the bottleneck. Enqueue "
                 "more work before each wait, or find the host’s hot functions with samples.");
    return _("Enqueue the next kernel before waiting for the last result, so that the device and "
             "the host work at once.");
}

static void add_gaps(ProfRule *rule, Gaps gaps, ProfDeviceUsage usage)
{
    static const char *const titles[] = {
        [HOST_WORKS] = N_("The device waits for the host"),
        [HOST_SETS_UP] = N_("The device waits while objects are created or released"),
        [LATENCY] = N_("The driver’s delays keep the device waiting"),
    };
    double mean = gaps.most / (double)gaps.chief->figures->count;
    g_autofree char *idle =
        g_strdup_printf(_("The device was idle for %s of the %s that it was in use."),
                        PROF_TIME(usage.idle), PROF_TIME(usage.span));
    g_autofree char *cause = describe_gaps(gaps.chief, mean);
    prof_rule_add(rule, (ProfDraft){.title = _(titles[sort_of(gaps.chief)]),
                                    .evidence = g_strjoin(" ", idle, cause, NULL),
                                    .advice = g_strdup(advise(gaps.chief, mean, usage)),
                                    .node = gaps.chief->root,
                                    .shown = PROF_EVIDENCE_IN_DEVICE_FACTS,
                                    .total = fmin(gaps.sum, usage.idle),
                                    .sharers = prof_track_capacity(gaps.chief->root).count});
}

static void judge_device(ProfRule *rule, const ProfNode *device, ProfDeviceUsage usage)
{
    ProfRanked all;
    prof_rank_tallies(&all, device, PROF_KIND_IDLE);
    Host host = describe_host(rule, usage.busy);
    Gaps sorts[SORT_COUNT] = {0};
    double sum = 0;
    for (size_t i = 0; i < all.count; i++) {
        Gaps *gaps = &sorts[sort_of(all.top[i].node)];
        double time = recurring_time(rule, all.top[i].node, host);
        sum += time;
        gaps->sum += time;
        gaps->chief = time > gaps->most ? all.top[i].node : gaps->chief;
        gaps->most = fmax(gaps->most, time);
    }
    for (Sort sort = 0; sort < SORT_COUNT && sum >= LEAST_SHARE_OF_SPAN * usage.span; sort++)
        if (sorts[sort].chief && sorts[sort].sum >= LEAST_SHARE_OF_GAPS * sum)
            add_gaps(rule, sorts[sort], usage);
}

void prof_find_device_idle(ProfRule *rule)
{
    PROF_FOR_EACH_CHILD (device, rule->of.tallies->top) {
        ProfDeviceUsage usage = prof_device_usage(device);
        if (usage.has_commands)
            judge_device(rule, device, usage);
    }
}
