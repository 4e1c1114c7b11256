#include "core/history/calls.h"

#include "snapshot/text/safe-text.h"

/* Limits the cost of the lists of latest and slowest calls, which are made at each update. The
 * first origin has the max, so that is never left out. */
#define MAX_ORIGINS_LISTED 2000

/* A call as it is stored, which is cheap to pass around. */
typedef struct {
    const ProfSeries *series; /* NULL for none */
    const ProfRow *row;
    ProfRowEvent event;
    const char *extra;
} CallRef;

static CallRef from_kept(const ProfSeries *series, guint slot)
{
    ProfStoredCall kept = prof_kept_calls_get(&series->kept, series->row, slot);
    return (CallRef){kept.row ? series : NULL, kept.row, kept.event, kept.extra};
}

static CallRef from_block(const ProfHistory *history, const ProfEventBlock *block,
                          const ProfRowEvent *event)
{
    return (CallRef){history->series->pdata[event->series], block->row, *event,
                     event->extra ? (const char *)block->extras->data + event->extra - 1 : NULL};
}

static CallRef from_cursor(const ProfHistory *history, const ProfCursor *at)
{
    const ProfEventBlock *block = prof_cursor_block(at);
    return block ? from_block(history, block, prof_cursor_event(at)) : (CallRef){0};
}

/* FALSE if `found` is no call. */
static gboolean fill_call(const ProfHistory *history, CallRef found, ProfCall *call)
{
    if (!found.series)
        return FALSE;
    const ProfRowEvent *event = &found.event;
    *call = (ProfCall){.origin = found.series->origin,
                       .kind = found.series->kind,
                       .series = found.series,
                       .row = found.row,
                       .begin = prof_event_begin(found.row, event),
                       .end = event->end,
                       .amount = prof_event_amount(found.row, event)};
    if (found.extra && found.row->kind == PROF_ROW_COMMANDS)
        memcpy(&call->command, found.extra, sizeof call->command);
    else if (found.extra)
        prof_text_copy_valid(call->note, sizeof call->note, found.extra, strlen(found.extra));
    const ProfSeries *site =
        prof_history_find_series(history, (ProfOrigin){call->origin.run, call->command.site});
    call->site = site && site->location ? site : NULL;
    return TRUE;
}

static gboolean ended_within(ProfTimestamp end, ProfInterval within)
{
    return end > within.from && end <= within.to;
}

/* Looks for the longest or the latest calls among those that ended `within`, and took from `low` to
 * `high` ns. Once it has found `wanted` of them, it narrows those bounds to the better ones. */
typedef struct {
    ProfInterval within;
    int64_t low, high;
    gboolean wants_longest;
    guint wanted, count;
    CallRef best[PROF_LATEST_CALLS];
} CallQuery;

static gboolean is_better(const CallQuery *query, const CallRef *call, const CallRef *other)
{
    return query->wants_longest ? call->event.ns > other->event.ns
                                : call->event.end >= other->event.end;
}

static void consider(CallQuery *query, CallRef call)
{
    if (!call.series || call.event.ns < query->low || call.event.ns > query->high ||
        !ended_within(call.event.end, query->within))
        return;
    query->count = MIN(query->count + 1, query->wanted);
    guint place = query->count - 1;
    for (; place > 0 && is_better(query, &call, &query->best[place - 1]); place--)
        query->best[place] = query->best[place - 1];
    query->best[place] = call;

    const ProfRowEvent *worst = &query->best[query->count - 1].event;
    if (query->count == query->wanted && query->wants_longest)
        query->low = worst->ns + 1;
    else if (query->count == query->wanted)
        query->within.from = worst->end;
}

static void search_row(const ProfHistory *history, CallQuery *query, const ProfRow *row,
                       const guint8 *is_wanted)
{
    for (guint i = row->blocks->len; i-- > 0;) {
        const ProfEventBlock *block = row->blocks->pdata[i];
        if (block->last_end <= query->within.from)
            return;
        gboolean may_match = row->kind == PROF_ROW_COUNTER || (block->most >= (double)query->low &&
                                                               block->least <= (double)query->high);
        for (guint j = 0; may_match && block->earliest <= query->within.to && j < block->count; j++)
            if (is_wanted[block->events[j].series])
                consider(query, from_block(history, block, &block->events[j]));
    }
}

/* Considers every event of `all_series` (element-type ProfSeries). */
static void search_rows(const ProfHistory *history, CallQuery *query, const GPtrArray *all_series)
{
    if (all_series->len == 0)
        return;
    guint8 *is_wanted = g_new0(guint8, history->series->len);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    gboolean may_be_anywhere = FALSE;
    for (guint i = 0; i < all_series->len; i++) {
        const ProfSeries *series = all_series->pdata[i];
        is_wanted[series->number] = TRUE;
        g_hash_table_add(rows, series->row);
        may_be_anywhere |= !series->row;
    }
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        for (guint j = 0; j < lane->rows->len; j++) {
            const ProfRow *row = lane->rows->pdata[j];
            gboolean is_shared = row->kind == PROF_ROW_SPANS || row->kind == PROF_ROW_COMMANDS;
            if (is_shared ? may_be_anywhere : g_hash_table_contains(rows, row))
                search_row(history, query, row, is_wanted);
        }
    }
    g_free(is_wanted);
}

static guint list_calls(ProfHistory *history, const ProfNode *node, ProfInterval within,
                        gboolean slowest, ProfCall *calls)
{
    PROF_LOCK_HISTORY(history);
    CallQuery query = {within, G_MININT64, G_MAXINT64, slowest,
                       .wanted = slowest ? PROF_SLOWEST_CALLS : PROF_LATEST_CALLS};
    g_autoptr(GPtrArray) not_kept = g_ptr_array_new();
    ProfNodeFields fields = prof_node_fields(node);
    for (size_t i = 0; i < MIN(fields.origin_count, MAX_ORIGINS_LISTED); i++) {
        ProfSeries *series = prof_history_find_series(history, fields.origins[i]);
        if (series && prof_kept_calls_are_refused(&series->kept) &&
            !(slowest && series->kind == PROF_KIND_COUNTER))
            g_ptr_array_add(not_kept, series);
        for (guint j = 0; series && series->kept.slots && j < query.wanted; j++)
            consider(&query,
                     from_kept(series, slowest ? PROF_LATEST_CALLS + j
                                               : (series->kept.count + j) % PROF_LATEST_CALLS));
    }
    search_rows(history, &query, not_kept);
    for (guint i = 0; i < query.count; i++)
        fill_call(history, query.best[i], &calls[i]);
    return query.count;
}

guint prof_calls_get_latest(ProfHistory *history, const ProfNode *node, ProfInterval within,
                            ProfCall calls[PROF_LATEST_CALLS])
{
    return list_calls(history, node, within, FALSE, calls);
}

guint prof_calls_get_slowest(ProfHistory *history, const ProfNode *node, ProfInterval within,
                             ProfCall calls[PROF_SLOWEST_CALLS])
{
    return list_calls(history, node, within, TRUE, calls);
}

static gboolean find_one(ProfHistory *history, const ProfNode *node, CallQuery query,
                         ProfCall *call)
{
    PROF_LOCK_HISTORY(history);
    query.wanted = 1;
    g_autoptr(GPtrArray) with_calls = g_ptr_array_new();
    ProfNodeFields fields = prof_node_fields(node);
    for (size_t i = 0; node->kind != PROF_KIND_COUNTER && i < fields.origin_count; i++) {
        ProfSeries *series = prof_history_find_series(history, fields.origins[i]);
        if (series && (series->kept.slots || prof_kept_calls_are_refused(&series->kept)))
            g_ptr_array_add(with_calls, series);
        for (guint j = 0; series && series->kept.slots && j < PROF_KEPT_CALLS; j++)
            consider(&query, from_kept(series, j));
    }
    search_rows(history, &query, with_calls);
    return fill_call(history, query.best[0], call);
}

static int64_t clamp_ns(uint64_t ns)
{
    return (int64_t)MIN(ns, (uint64_t)PROF_MAX_TIMESTAMP);
}

gboolean prof_calls_find_by_duration(ProfHistory *history, const ProfNode *node,
                                     ProfInterval within, uint64_t low, uint64_t high,
                                     ProfCall *call)
{
    return find_one(history, node,
                    (CallQuery){.within = within, .low = clamp_ns(low), .high = clamp_ns(high)},
                    call);
}

void prof_calls_max_from_figures(ProfHistory *history, const ProfNode *node,
                                 const ProfSnapshot *snapshot, ProfCall *call)
{
    ProfOrigin origin = prof_node_fields(node).origins[0];
    const ProfRun *run = snapshot->runs;
    for (guint i = 0; i < origin.run; i++)
        run = run->next;
    int64_t ns = clamp_ns(node->figures->max);
    int64_t start = (int64_t)(run->started_at - snapshot->runs->started_at);
    ProfTimestamp begin = CLAMP(start, -PROF_MAX_TIMESTAMP, PROF_MAX_TIMESTAMP) +
                          clamp_ns(node->figures->max_at) - (node->kind == PROF_KIND_SPAN ? ns : 0);

    PROF_LOCK_HISTORY(history);
    const ProfSeries *series = prof_history_find_series(history, origin);
    gboolean came_first = begin + ns < prof_history_obtain_run(history, origin.run)->first_seen;
    *call = (ProfCall){.state = came_first ? PROF_CALL_BEFORE_VIEWER : PROF_CALL_NOT_SEEN,
                       .origin = origin,
                       .kind = node->kind,
                       .series = series,
                       .row = series ? series->row : NULL,
                       .begin = begin,
                       .end = begin + ns,
                       .amount = (double)ns};
}

gboolean prof_calls_find_max(ProfHistory *history, const ProfNode *node,
                             const ProfSnapshot *snapshot, ProfInterval within, ProfCall *call)
{
    const ProfFigures *figures = node->figures;
    if (figures->count == 0 || prof_node_fields(node).origin_count == 0 ||
        node->kind == PROF_KIND_COUNTER)
        return FALSE;
    CallQuery query = {within, clamp_ns(figures->max), clamp_ns(figures->max),
                       .wants_longest = TRUE};
    size_t length = prof_bucket_list_length(figures->buckets);
    if (figures->rough_max && length > 0)
        query.low =
            clamp_ns(MIN(prof_bucket_list_get(figures->buckets, length - 1).low, figures->max));
    if (find_one(history, node, query, call))
        return TRUE;
    if (!figures->rough_max)
        prof_calls_max_from_figures(history, node, snapshot, call);
    return !figures->rough_max;
}

static int64_t distance(CallRef call, ProfTimestamp timestamp)
{
    if (!call.series)
        return G_MAXINT64;
    return MAX(MAX(prof_event_begin(call.row, &call.event) - timestamp, timestamp - call.event.end),
               0);
}

static gboolean find_open(const ProfHistory *history, const ProfRow *row, ProfTimestamp timestamp,
                          ProfCall *call)
{
    ProfRowEvent open;
    for (guint place = 0; prof_history_next_open_call(history, row, &place, &open);) {
        if (timestamp >= prof_event_begin(row, &open) && timestamp <= open.end) {
            fill_call(history, (CallRef){history->series->pdata[open.series], row, open, NULL},
                      call);
            call->state = PROF_CALL_OPEN;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean prof_calls_find_near(ProfHistory *history, const ProfRow *row, ProfTimestamp timestamp,
                              int64_t reach, ProfCall *call)
{
    PROF_LOCK_HISTORY(history);
    ProfCursor at = prof_row_seek(row, timestamp);
    CallRef after = from_cursor(history, &at);
    CallRef before = prof_cursor_back(&at) ? from_cursor(history, &at) : (CallRef){0};
    /* A counter keeps its value until the next. */
    if (row->kind == PROF_ROW_COUNTER && before.series && distance(after, timestamp) > reach)
        return fill_call(history, before, call);
    CallRef nearest = distance(after, timestamp) <= distance(before, timestamp) ? after : before;
    return find_open(history, row, timestamp, call) ||
           (distance(nearest, timestamp) <= reach && fill_call(history, nearest, call));
}

gboolean prof_calls_find_longest_iteration(ProfHistory *history, ProfInterval interval,
                                           ProfCall *call)
{
    PROF_LOCK_HISTORY(history);
    if (!history->iterations)
        return FALSE;
    CallRef best = {0};
    for (ProfCursor at = prof_row_seek(history->iterations, interval.from); prof_cursor_block(&at);
         prof_cursor_next(&at)) {
        CallRef each = from_cursor(history, &at);
        if (prof_event_begin(history->iterations, &each.event) > interval.to)
            break;
        if (!best.series || each.event.ns > best.event.ns)
            best = each;
    }
    return fill_call(history, best, call);
}

gboolean prof_calls_find_adjacent(ProfHistory *history, const ProfCall *from, int direction,
                                  ProfCall *call)
{
    PROF_LOCK_HISTORY(history);
    if (!from->row)
        return FALSE;
    ProfCursor at = prof_row_seek(from->row, direction > 0 ? from->end : from->end - 1);
    return (direction > 0 || prof_cursor_back(&at)) &&
           fill_call(history, from_cursor(history, &at), call);
}

gboolean prof_calls_find_enqueuer(ProfHistory *history, const ProfCall *command, ProfCall *zone)
{
    /* The host's and the device's clocks agree to some microseconds, and on some drivers far less
     * well. */
    const int64_t reach = 1000000;
    const int neighbours = 4;
    PROF_LOCK_HISTORY(history);
    const ProfSeries *series = prof_history_find_series(
        history, (ProfOrigin){command->origin.run, command->command.enqueued_in});
    *zone = (ProfCall){0};
    if (!series || series->kind != PROF_KIND_ZONE)
        return FALSE;
    zone->series = series;
    if (!series->row)
        return FALSE;

    ProfTimestamp queued = command->begin - command->command.queue_wait;
    ProfCursor at = prof_row_seek(series->row, queued);
    for (int i = 0; i < neighbours; i++)
        prof_cursor_back(&at);
    CallRef best = {0};
    for (int i = 0; i <= 2 * neighbours && prof_cursor_event(&at); i++, prof_cursor_next(&at)) {
        CallRef each = from_cursor(history, &at);
        if (each.series == series && distance(each, queued) < distance(best, queued))
            best = each;
    }
    ProfCall open;
    if (find_open(history, series->row, queued, &open) && open.series == series) {
        *zone = open;
        return TRUE;
    }
    return distance(best, queued) <= reach && fill_call(history, best, zone);
}

static CallRef match_in_row(const ProfHistory *history, const ProfRow *row, ProfTimestamp past,
                            int direction)
{
    ProfCursor at = prof_row_seek(row, direction > 0 ? past : past - 1);
    while (direction > 0 ? prof_cursor_block(&at) != NULL : prof_cursor_back(&at)) {
        if (!prof_history_block_matches(history, prof_cursor_block(&at)))
            at.index = direction > 0 ? prof_cursor_block(&at)->count - 1 : 0;
        else if (history->matches->data[prof_cursor_event(&at)->series])
            return from_cursor(history, &at);
        if (direction > 0)
            prof_cursor_next(&at);
    }
    return (CallRef){0};
}

gboolean prof_calls_find_match(ProfHistory *history, const ProfSearch *search, ProfTimestamp past,
                               int direction, ProfCall *call)
{
    PROF_LOCK_HISTORY(history);
    prof_history_search(history, search);
    CallRef best = {0};
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        for (guint j = 0; j < lane->rows->len; j++) {
            const ProfRow *row = lane->rows->pdata[j];
            CallRef each = prof_row_has_calls(row) ? match_in_row(history, row, past, direction)
                                                   : (CallRef){0};
            if (each.series && (!best.series || (each.event.end - best.event.end) * direction < 0))
                best = each;
        }
    }
    return fill_call(history, best, call);
}

char *prof_calls_dup_place(ProfHistory *history, const ProfSeries *series)
{
    PROF_LOCK_HISTORY(history);
    GString *place = g_string_new(NULL);
    for (const ProfSeries *outer = series->parent; outer && outer->parent; outer = outer->parent) {
        if (outer->kind == PROF_KIND_ANCHOR)
            continue;
        g_string_prepend(place, outer->name);
        g_string_prepend(place, " › ");
    }
    return g_string_free(g_string_prepend(place, series->lane->label), FALSE);
}
