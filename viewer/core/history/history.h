/* The events that the viewer has seen, within a limit on their size. Each thread or device has a
 * lane, made of rows of event blocks. One thread adds events; any other may read them, with the
 * history locked. */
#pragma once

#include "core/base/search.h"
#include "core/history/kept-calls.h"
#include "core/history/lane.h"
#include "core/history/wait-coverage.h"
#include "snapshot/model/snapshot.h"

#define PROF_DEFAULT_HISTORY_BYTES ((size_t)256 << 20)

/* The calls of one node of a segment. */
typedef struct ProfSeries {
    uint32_t number;
    ProfOrigin origin;
    ProfKind kind;
    guint depth;          /* a root's is 0; an anchor's is its node's */
    gboolean is_in_fiber; /* its calls overlap, so they go in the rows of spans */
    const char *name, *search_key;
    const char *variant;  /* (nullable) of a kernel */
    const char *location; /* (nullable) of a call site, whose name is its function's, or empty */
    struct ProfSeries *parent;
    ProfLane *lane;
    ProfRow *row;       /* (nullable) set if all its calls go in one row */
    ProfKeptCalls kept; /* since the last reset */
} ProfSeries;

typedef struct {
    /* (element-type ProfSeries) by a node's offset / PROF_NODE_ALIGNMENT; it can hold NULLs */
    GPtrArray *series;
    ProfTimestamp now; /* the present, or when the run ended */
    ProfTimestamp start, first_seen;
    ProfTimestamp reset_at; /* calls that ended earlier are not kept */
    int pid, rank;
    ProfWaitCoverage waits;
} ProfHistoryRun;

typedef struct {
    GMutex mutex;
    GPtrArray *runs;   /* (element-type ProfHistoryRun) numbered as in the snapshot */
    GPtrArray *lanes;  /* (element-type ProfLane) */
    GPtrArray *series; /* (element-type ProfSeries) by number */
    GStringChunk *names;
    /* (nullable) where to resume reading each ring: a ProfRingPlace by its track's root ProfRef */
    GHashTable *resume_places;
    ProfRow *iterations; /* (nullable) of the first run to have any */
    ProfTimestamp now;

    size_t bytes, max_bytes; /* of the blocks, the series and their kept calls together */
    size_t series_bytes;     /* the part of `bytes` that is not blocks */
    size_t reserved_bytes;   /* of `max_bytes`, for checkpoints */
    gboolean is_buffer;      /* it has no kept calls, and counts only its blocks */
    uint64_t event_count;
    GSequence *by_age; /* (element-type ProfEventBlock) oldest first */

    /* The blocks in the interval that the user is looking at are not discarded, as long as they fit
     * in half of the blocks' room. */
    ProfInterval pin;
    GPtrArray *pinned; /* (element-type ProfEventBlock) */
    size_t pinned_bytes;

    /* For each series, whether it matches the search with that stamp. */
    GByteArray *matches;
    guint search_stamp;
} ProfHistory;

/* Locks the history until the end of the enclosing scope. */
#define PROF_LOCK_HISTORY(history) \
    g_autoptr(GMutexLocker) history_lock_ G_GNUC_UNUSED = g_mutex_locker_new(&(history)->mutex)

ProfHistory *prof_history_new(void);

/* For events that are only on their way to a file or a link: see prof_history_slice_steal(). */
ProfHistory *prof_history_new_buffer(size_t max_bytes);

void prof_history_free(ProfHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfHistory, prof_history_free)

/* These four take the lock themselves. */
void prof_history_set_limit(ProfHistory *history, size_t bytes);

/* Sets `bytes` of the limit aside for checkpoints, the viewer's other record of the past. The
 * reserve never shrinks: memory that checkpoints free stays with their thread's allocator. */
void prof_history_reserve(ProfHistory *history, size_t bytes);

void prof_history_pin(ProfHistory *history, ProfInterval interval);

/* From the first event that is kept to the present. */
ProfInterval prof_history_get_extent(ProfHistory *history);

/* The functions below need the lock held. */

/* NULL if the node has had no event and was never seen open. */
static inline ProfSeries *prof_history_find_series(const ProfHistory *history, ProfOrigin origin)
{
    const ProfHistoryRun *run =
        origin.run < history->runs->len ? history->runs->pdata[origin.run] : NULL;
    guint place = origin.node / PROF_NODE_ALIGNMENT;
    return run && place < run->series->len ? run->series->pdata[place] : NULL;
}

ProfHistoryRun *prof_history_obtain_run(ProfHistory *history, guint number);

void prof_history_set_now(ProfHistory *history, ProfHistoryRun *run, ProfTimestamp now);

/* A series with no parent is a root, and gets a lane. */
ProfSeries *prof_history_add_series(ProfHistory *history, ProfOrigin origin, ProfKind kind,
                                    const char *name, ProfSeries *parent);

/* The same for an anchor, which has no name and no calls. */
ProfSeries *prof_history_add_anchor(ProfHistory *history, ProfOrigin origin, ProfSeries *parent,
                                    guint depth, gboolean is_in_fiber);

/* Returns (transfer none) a copy of `text` (nullable) that lasts as long as the history. */
const char *prof_history_keep_text(ProfHistory *history, const char *text);

/* `extra` is a note with its NUL or a ProfCommandExtra, unless its size is 0. */
void prof_history_add_call(ProfHistory *history, ProfRow *row, ProfRowEvent event,
                           const void *extra, size_t extra_size);

/* The quick way to add a zone's call with no note. FALSE if the call needs prof_history_add_call(),
 * as every call does after a reset until one has ended later than the reset. The caller adds to
 * `event_count`. */
static inline gboolean prof_series_add_plain_zone(ProfSeries *series, ProfTimestamp end, int64_t ns)
{
    ProfRow *row = series->row;
    if (series->kind != PROF_KIND_ZONE || !row || !row->open_block ||
        !prof_kept_calls_add_plain(&series->kept, MAX(end, row->last_end), ns))
        return FALSE;
    prof_row_append(row, PROF_ROW_ZONES, end, ns, series->number);
    return TRUE;
}

/* Like prof_history_add_call(), but adds the call only to its series' latest and slowest calls. */
void prof_history_keep_call(ProfHistory *history, ProfRow *row, ProfRowEvent event,
                            const void *extra, size_t extra_size);

/* Returns (transfer none) (nullable) the row of iterations, if `span` marks iterations and `lane`
 * is of the run that has that row. */
ProfRow *prof_history_iteration_row(ProfHistory *history, ProfLane *lane, ProfSeries *span);

/* Records that a device was running a command. */
void prof_history_add_busy(ProfHistory *history, ProfLane *lane, ProfInterval command);

/* Records that a thread was runnable or blocked. Only what lies after its last wait is added. */
void prof_history_add_wait(ProfHistory *history, ProfLane *lane, ProfInterval wait,
                           ProfThreadState state);

/* Discards the oldest events while there are too many. */
void prof_history_trim(ProfHistory *history);

/* Forgets the run's kept calls, since its figures start afresh at `at`. */
void prof_history_note_reset(ProfHistory *history, ProfHistoryRun *run, ProfTimestamp at);

/* Brings `matches` up to date. */
void prof_history_search(ProfHistory *history, const ProfSearch *search);
/* Whether any of the block's events matches the search last given to prof_history_search(). */
gboolean prof_history_block_matches(const ProfHistory *history, ProfEventBlock *block);

/* Gets a row's next open call, as if it ended at its run's present. `*place` starts as 0. */
static inline gboolean prof_history_next_open_call(const ProfHistory *history, const ProfRow *row,
                                                   guint *place, ProfRowEvent *call)
{
    while (*place < row->lane->open_zones->len) {
        ProfOpenZone zone = g_array_index(row->lane->open_zones, ProfOpenZone, (*place)++);
        const ProfSeries *series = history->series->pdata[zone.series];
        if (series->row == row && prof_open_zone_is_current(zone, row->last_end)) {
            ProfTimestamp now = ((ProfHistoryRun *)history->runs->pdata[row->lane->run])->now;
            *call = (ProfRowEvent){.end = now, .ns = now - zone.begin, .series = zone.series};
            return TRUE;
        }
    }
    return FALSE;
}
