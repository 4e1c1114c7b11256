/* A few slow calls make up much of a zone's total. */
#include "core/findings/like-calls.h"
#include "snapshot/model/thread-states.h"

#define SLOW_FACTOR 10 /* times the median */
#define LEAST_SLOW_CALLS 3
#define MAX_SHARE_OF_CALLS 0.1
#define LEAST_SHARE_OF_TIME 0.3

typedef struct {
    double median, count, time;
    uint64_t least;
} Tail;

/* A slow first call is a warm-up, and is left out. */
static Tail measure(const ProfFigures *calls, const GArray *firsts)
{
    Tail tail = {.median = (double)prof_figures_percentile(calls, 50)};
    PROF_FOR_EACH_BUCKET (each, calls->buckets) {
        ProfBucket bucket = each.bucket;
        if ((double)bucket.low < SLOW_FACTOR * fmax(tail.median, 1))
            continue;
        for (guint i = 0; i < firsts->len && bucket.count > 0; i++) {
            uint64_t first = g_array_index(firsts, uint64_t, i);
            bucket.count -= first >= bucket.low && first <= bucket.high;
        }
        if (bucket.count == 0)
            continue;
        tail.least = tail.count == 0 ? bucket.low : tail.least;
        tail.count += (double)bucket.count;
        tail.time += (double)bucket.count * ((double)bucket.low + (double)bucket.high) / 2;
    }
    return tail;
}

static char *advise(const ProfNode *zone, Tail tail)
{
    PROF_FOR_EACH_CHILD (child, zone)
        if (child->kind == PROF_KIND_ZONE && (double)child->figures->count <= 2 * tail.count &&
            child->figures->count >= LEAST_SLOW_CALLS && (double)child->time >= tail.time / 2)
            return g_strdup_printf(
                _("That time is in %s, which runs only now and then. Spread its work over all the "
                  "calls, or move it to another thread."),
                prof_quote(child->name).text);
    ProfStateTimes times = prof_node_state_times(zone);
    if (times.ns[PROF_THREAD_RUNNABLE] >= tail.time / 2)
        return g_strdup(_("For much of that time the thread waited for a processor. Run fewer "
                          "threads or programs at once."));
    return g_strdup(times.sum > 0
                        ? _("Look at the slowest on the timeline, which says whether it ran or "
                            "waited.")
                        : _("Look at the slowest on the timeline. With samples, it says whether "
                            "the call ran or waited."));
}

static double judge(ProfRule *rule, const ProfNode *zone, double inside)
{
    const ProfFigures *calls = zone->figures;
    if ((zone->kind != PROF_KIND_ZONE && zone->kind != PROF_KIND_SPAN) || !calls->buckets ||
        calls->max < SLOW_FACTOR * prof_figures_percentile(calls, 50) ||
        !prof_series_has_like_calls(zone))
        return 0;
    g_autoptr(GArray) firsts = prof_series_list_firsts(rule, zone);
    /* A thread that makes a call or two has no warm-up to tell from the rest. */
    if (calls->count < (uint64_t)PROF_LEAST_WARM_CALLS * firsts->len)
        g_array_set_size(firsts, 0);
    Tail tail = measure(calls, firsts);
    tail.time = fmin(tail.time, (double)calls->total);
    double excess = tail.time - tail.count * tail.median;
    if (tail.count < LEAST_SLOW_CALLS || tail.count > MAX_SHARE_OF_CALLS * (double)calls->count ||
        excess < LEAST_SHARE_OF_TIME * (double)calls->total || inside >= excess / 2)
        return 0;
    gboolean matters = prof_rule_add(
        rule,
        (ProfDraft){.title = _("A few slow calls take much of the time"),
                    .evidence = g_strdup_printf(
                        _("%s of the %s calls of %s took %s or more, against a median of %s. They "
                          "make up %s of its %s."),
                        PROF_COUNT(tail.count), PROF_COUNT(calls->count),
                        prof_quote(zone->name).text, PROF_TIME(tail.least), PROF_TIME(tail.median),
                        PROF_TIME(tail.time), PROF_TIME(calls->total)),
                    .advice = advise(zone, tail),
                    .node = zone,
                    .shown = PROF_EVIDENCE_AT_SLOWEST_CALL,
                    /* Spans may overlap. */
                    .total = zone->kind == PROF_KIND_SPAN ? fmin(excess, rule->wall) : excess,
                    .sharers = prof_rule_count_sharers(zone)});
    return matters ? excess : 0;
}

void prof_find_tail(ProfRule *rule)
{
    prof_rule_judge_paths(rule, judge);
}
