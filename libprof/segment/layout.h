/* The segment: one file per run, written by the program and mapped read-only by any reader.
 *
 *   header ── first_track ─▶ track ── next ─▶ track ── next ─▶ …
 *                             ├─ root ─▶ node ── next ─▶ node ── next ─▶ …   in first-call order
 *                             │                           ├─ parent ─▶ an earlier node
 *                             │                           ├─ name ─▶ text
 *                             │                           ├─ iterations ─▶ a node in no list
 *                             │                           └─ rows[] ─▶ histogram counters
 *                             └─ ring.sections[] ─▶ slots, the newest events
 *   header ── first_fiber ─▶ suspended fiber ── next ─▶ …
 *
 * Records refer to each other by ProfRef, a byte offset; 0 is none. They are appended and never
 * moved or freed, so `next` always points forwards and `parent` backwards, which rules out cycles.
 * A record is complete before a release store links it in. Numbers have the machine's byte order.
 *
 * Only the program writes, but for the header's `sampled_until`. A track, its nodes and its ring
 * have one writer at a time: the thread that holds the track or, for a device, whoever holds the
 * OpenCL collector's lock. Fields marked "writer's" mean nothing to readers. Spare fields are zero.
 *
 * A reader opens every version up to its own and refuses a later one by number. A change that an
 * older reader would misread needs a new version; a new node kind, metric or slot type does not,
 * since readers skip those that they do not know. Version 3 is version 4 without anchors, fibers,
 * tallies, functions' names, nodes' tails, `fixed_rate` and tracks' flags. Version 2 also lacks
 * narrow histogram rows and `overhead`. Version 1 also lacks resets, iterations, items, counters,
 * notes, metrics on threads and spans that cross threads. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PROF_SEG_MAGIC "PROFSEG"
#define PROF_SEG_VERSION 4
#define PROF_SEG_SUFFIX ".profseg"

#define PROF_OTHER "(other)" /* the name of all that has no room for its own */
#define PROF_ITERATION_SPAN "(iteration)"
#define PROF_DEMANGLED                                                                          \
    "demangled="                   /* starts the description of a kernel whose name is a symbol \
                                    */
#define PROF_BUILD_FAILED "failed" /* ends the name of such a build */

#define PROF_MAX_CAPACITY (UINT32_C(1) << 31)
#define PROF_MAX_DEPTH 512
#define PROF_MAX_NAME 1024
#define PROF_MAX_TEXT 4000
#define PROF_MAX_NOTE 256

typedef uint32_t ProfRef;
__extension__ typedef unsigned __int128 ProfU128;

typedef enum {
    PROF_KIND_THREAD = 1, /* the root of a track */
    PROF_KIND_DEVICE = 2, /* the root of a track */
    PROF_KIND_PATH =
        3, /* stands for a zone of another track that work is filed under; no figures */
    PROF_KIND_ZONE = 4,
    PROF_KIND_SPAN = 5,
    PROF_KIND_KERNEL = 6,
    PROF_KIND_TRANSFER = 7,
    PROF_KIND_COMMAND = 8,
    PROF_KIND_VARIANT = 9, /* never stored: snapshots show a kernel's variants as its children */
    PROF_KIND_COUNTER = 10,
    PROF_KIND_ANCHOR = 11, /* never in a snapshot: see ProfAnchorType */

    /* Tallies: figures of a track that are no part of its call tree. They lie below the root, or
     * below a tally of their own kind that only groups them. */
    PROF_KIND_USAGE = 12,      /* a device's busy time or memory: see ProfSegUsage */
    PROF_KIND_IDLE = 13,       /* a device's gaps, by a command and then by what the host did */
    PROF_KIND_ERROR = 14,      /* failed calls, by error, then by kernel if any, then by function */
    PROF_KIND_BUILD = 15,      /* the builds of one OpenCL program */
    PROF_KIND_UNRELEASED = 16, /* a device's memory at exit, by the path that allocated it */
    PROF_KIND_SITE = 17,       /* a device's commands, by name and then by call site */
    /* A thread's samples, by source file and then by line number. A sample counts once on each line
     * of its stack. Its figures are as those of a function. */
    PROF_KIND_LINE = 18,

    /* A sampled function, below a thread, a zone or another function. In a snapshot its `count` is
     * the samples in it and in what it calls, and its `total` the ns that they stand for. It has
     * no other figures: see PROF_MISSING_ANY. */
    PROF_KIND_FUNCTION = 19,

    /* More tallies. A thread's waits for locks lie under the zone's path, then PROF_LOCK_HELD_BY,
     * the holder's thread and the holder's path. PROF_OUTSIDE_ZONES stands for an empty path. */
    PROF_KIND_LOCK = 20,
    PROF_KIND_HEAP = 21, /* a thread's allocations outside any zone */
    /* Each allocation, by its path, that followed a kernel's launch and left the process with more
     * memory objects than ever. Its value is the launches since the last such allocation. */
    PROF_KIND_GROWTH = 22,
    PROF_KIND_LAST = PROF_KIND_GROWTH,
} ProfKind;

enum {
    PROF_TRAIT_TIMED = 1,   /* its calls have a duration and a histogram */
    PROF_TRAIT_COMMAND = 2, /* its calls run on a device */
    PROF_TRAIT_TALLY = 4,
    PROF_TRAIT_ON_DEVICE = 8, /* a tally of a device, not of a thread */
    PROF_TRAIT_SAMPLED = 16,  /* it has no calls: it counts samples, and its time is an estimate */
};

static inline unsigned prof_kind_traits(unsigned kind)
{
    static const uint8_t traits[] = {
        [PROF_KIND_ZONE] = PROF_TRAIT_TIMED,
        [PROF_KIND_SPAN] = PROF_TRAIT_TIMED,
        [PROF_KIND_KERNEL] = PROF_TRAIT_TIMED | PROF_TRAIT_COMMAND,
        [PROF_KIND_TRANSFER] = PROF_TRAIT_TIMED | PROF_TRAIT_COMMAND,
        [PROF_KIND_COMMAND] = PROF_TRAIT_TIMED | PROF_TRAIT_COMMAND,
        [PROF_KIND_USAGE] = PROF_TRAIT_TALLY | PROF_TRAIT_ON_DEVICE,
        [PROF_KIND_IDLE] = PROF_TRAIT_TALLY | PROF_TRAIT_ON_DEVICE,
        [PROF_KIND_ERROR] = PROF_TRAIT_TALLY,
        [PROF_KIND_BUILD] = PROF_TRAIT_TALLY,
        [PROF_KIND_UNRELEASED] = PROF_TRAIT_TALLY | PROF_TRAIT_ON_DEVICE,
        [PROF_KIND_SITE] = PROF_TRAIT_TALLY | PROF_TRAIT_ON_DEVICE,
        [PROF_KIND_LINE] = PROF_TRAIT_TALLY | PROF_TRAIT_SAMPLED,
        [PROF_KIND_FUNCTION] = PROF_TRAIT_SAMPLED,
        [PROF_KIND_LOCK] = PROF_TRAIT_TALLY,
        [PROF_KIND_HEAP] = PROF_TRAIT_TALLY,
        [PROF_KIND_GROWTH] = PROF_TRAIT_TALLY | PROF_TRAIT_ON_DEVICE,
    };
    return kind < sizeof traits ? traits[kind] : 0;
}

static inline bool prof_kind_is_timed(unsigned kind)
{
    return prof_kind_traits(kind) & PROF_TRAIT_TIMED;
}

static inline bool prof_kind_is_command(unsigned kind)
{
    return prof_kind_traits(kind) & PROF_TRAIT_COMMAND;
}

static inline bool prof_kind_is_tally(unsigned kind)
{
    return prof_kind_traits(kind) & PROF_TRAIT_TALLY;
}

static inline bool prof_kind_is_sampled(unsigned kind)
{
    return prof_kind_traits(kind) & PROF_TRAIT_SAMPLED;
}

static inline bool prof_kind_has_histogram(unsigned kind)
{
    return prof_kind_traits(kind) & (PROF_TRAIT_TIMED | PROF_TRAIT_TALLY) &&
           kind != PROF_KIND_USAGE && !prof_kind_is_sampled(kind);
}

/* The kind of the root that a command, a tally or anything else with figures lies under. */
static inline ProfKind prof_kind_of_track(unsigned kind)
{
    return prof_kind_traits(kind) & (PROF_TRAIT_COMMAND | PROF_TRAIT_ON_DEVICE) ? PROF_KIND_DEVICE
                                                                                : PROF_KIND_THREAD;
}

/* In a snapshot. */
static inline bool prof_kind_may_contain(unsigned parent, unsigned child)
{
    if (prof_kind_is_tally(child))
        return parent == prof_kind_of_track(child) || (parent == child && child != PROF_KIND_USAGE);
    if (child == PROF_KIND_FUNCTION)
        return parent == PROF_KIND_THREAD || parent == PROF_KIND_ZONE || parent == child;
    if (parent == PROF_KIND_THREAD || parent == PROF_KIND_ZONE)
        return child == PROF_KIND_ZONE || child == PROF_KIND_SPAN || child == PROF_KIND_COUNTER;
    if (parent == PROF_KIND_DEVICE || parent == PROF_KIND_PATH)
        return child == PROF_KIND_PATH || prof_kind_is_command(child);
    return false;
}

/* In a segment, a thread's track also has anchors, and paths that lead to them. */
static inline bool prof_seg_kind_may_contain(unsigned parent, unsigned child)
{
    if (child == PROF_KIND_ANCHOR)
        return parent == PROF_KIND_THREAD || parent == PROF_KIND_PATH;
    return (parent == PROF_KIND_THREAD && child == PROF_KIND_PATH) ||
           prof_kind_may_contain(parent == PROF_KIND_ANCHOR ? PROF_KIND_ZONE : parent, child);
}

/* An anchor is a node with no figures, whose children are filed under the anchor's parent although
 * they did not run inside it. Its type takes the place of its name. */
typedef enum {
    /* For PROF_SCOPE_UNDER. Its parent is the end of a path, or the root. */
    PROF_ANCHOR_PATH = 1,
    PROF_ANCHOR_PATH_IN_FIBER = 2,
    /* Its children are fibers' outermost zones. Its parent is the root of the track on which they
     * began, which may be another. */
    PROF_ANCHOR_FIBER = 3,
} ProfAnchorType;

typedef enum {
    PROF_LOSS_TOO_DEEP = 1,
    PROF_LOSS_MEMORY = 2,
    PROF_LOSS_HISTOGRAM = 3,
    PROF_LOSS_LONG_NAME = 4,
    PROF_LOSS_LEFT_OPEN = 5,
    PROF_LOSS_STRAY_END = 6,
    PROF_LOSS_REENTERED = 7,
    PROF_LOSS_OUT_OF_RANGE = 8,
    PROF_LOSS_CL_NO_PROFILING = 9,
    PROF_LOSS_CL_BAD_EVENT = 10,
    PROF_LOSS_DEVICE_FAILED = 11,
    PROF_LOSS_DEVICE_BAD_TIMES = 12,
    PROF_LOSS_DEVICE_TOO_MANY = 13,
    PROF_LOSS_DEVICE_PENDING = 14,
    PROF_LOSS_INCOMPLETE = 15, /* found by readers */
    PROF_LOSS_DAMAGED = 16,    /* found by readers */
    PROF_LOSS_DEVICE_BAD_QUEUE_TIME = 17,
    PROF_LOSS_DEVICE_VARIANTS = 18,
    PROF_LOSS_CL_EXTENSION = 19,
    PROF_LOSS_CL_LOADER = 20,
    PROF_LOSS_CL_LATE_NAME = 21,
    PROF_LOSS_NOT_FINITE = 22,
    PROF_LOSS_NO_ZONE = 23,
    PROF_LOSS_LONG_TEXT = 24,
    PROF_LOSS_NO_INSTRUMENT = 25,
    PROF_LOSS_NO_READING = 26,
    PROF_LOSS_NOT_IN_RANGE = 27, /* found by the viewer */
    PROF_LOSS_NO_SEGMENT = 28,   /* found by a launcher */
    PROF_LOSS_OVERLAP = 29,
    PROF_LOSS_OTHER_THREAD = 30,
    PROF_LOSS_BAD_PATH = 31,

    /* Never in a segment. */
    PROF_LOSS_SAMPLE_DROPPED = 32,
    PROF_LOSS_SAMPLE_UNJOINED = 33,
    PROF_LOSS_SAMPLE_NO_ROOM = 34,
    PROF_LOSS_SAMPLE_TOO_SHORT = 35,
    PROF_LOSS_SAMPLE_SKEWED = 36,
    PROF_LOSS_THROTTLED = 37, /* from the header's `overhead` */
    PROF_LOSS_LAST = PROF_LOSS_THROTTLED,
} ProfLossCause;

#define PROF_SEG_CAUSES 32
#define PROF_SEG_NAMED_LOSSES 128

typedef struct {
    uint64_t key; /* cause << 32 | the offending name; claimed by compare-and-swap, in order */
    uint64_t count;
} ProfSegNamedLoss;

typedef enum {
    PROF_TICKS_MONOTONIC = 0, /* nanoseconds of CLOCK_MONOTONIC */
    PROF_TICKS_COUNTER = 1,   /* the processor's counter */
} ProfTickSource;

/* What libprof's own work adds to the figures, in ns a call, at least. Zero if it is unknown. */
typedef struct {
    uint16_t inside; /* to the zone's own time */
    uint16_t around; /* to that of each zone around it */
    /* To the zones around it, if the call had instruments; it can fall as the run goes on. */
    uint16_t instruments;
    uint16_t throttled; /* not ns: how many functions PROF_THROTTLE has stopped timing */
} ProfOverhead;

typedef struct {
    char magic[8];
    uint32_t version;
    uint16_t header_size, track_size, node_size, slot_size;
    uint32_t capacity; /* the file never grows past this */
    uint8_t run_id[16];
    int32_t pid;
    int32_t rank; /* MPI or Slurm rank, or -1 */
    uint32_t tick_source;
    uint32_t incomplete; /* nonzero once records lie past the file's end, in private memory */
    ProfRef first_track;
    uint32_t generation; /* how many resets there have been */
    uint64_t start_unix_ns;
    uint64_t start_ticks;
    uint64_t exit_ticks;         /* 0 until a clean exit; after _exit(), a launcher may set it */
    uint64_t tick_rate;          /* nanoseconds per tick, times 2^32; refined as the run goes on */
    uint64_t found_dead_unix_ns; /* set by the first program to start after this one died */
    uint64_t epoch;              /* writer's: grows with `generation` and `iteration` */
    uint64_t iteration;          /* how many have ended */
    uint64_t reset_ticks;        /* of the last reset, or 0 */
    uint32_t is_paused;
    ProfOverhead overhead;
    uint32_t token_id, token_stamp; /* zeroes, unless it has a token: see liveness.h */
    uint32_t file_size; /* for a reader that has only a mapping. Zero before version 4 */
    /* `tick_rate`, until the run's first second is over. With it a moment reads the same in every
     * snapshot. */
    uint64_t fixed_rate;
    /* The one field that a reader sets: until these ticks, a sampler needs the rings of long calls.
     * They are complete since the next, or not kept if that is 0. */
    uint64_t sampled_until, long_calls_since;
    uint32_t backdated_us; /* by how much the start comes before the segment was made */
    ProfRef first_fiber;
    uint32_t has_layer;        /* nonzero once an OpenCL loader has started our layer */
    uint32_t pending_commands; /* enqueued but not yet recorded: losses, if the run has ended */
    char program[256];
    char host[120];
    /* Set just before an exec() or _exit(), and cleared if that fails. If the writer is gone, it
     * stands in for `exit_ticks`. */
    uint64_t leaving_ticks;
    char command[1216];
    uint64_t losses[PROF_SEG_CAUSES]; /* by cause, those with no name; any thread adds */
    ProfSegNamedLoss named_losses[PROF_SEG_NAMED_LOSSES];
} ProfSegHeader;

typedef struct {
    uint32_t length;
    ProfRef description; /* for a metric, its unit */
    uint32_t hash;       /* writer's */
    ProfRef branch;      /* writer's */
    char bytes[];        /* and a NUL */
} ProfSegText;

/* A name from PROF_FUNCTION is a text that starts with this byte, and stands for one function. What
 * readers show for it depends on which other functions the run has. */
#define PROF_FUNCTION_MARK '\1'

/* Just before each text that is a name. */
typedef struct {
    /* In a function's text, its ProfSegFunction. In any other, the function that goes by this name,
     * or PROF_NAME_IS_SHARED, or 0. */
    ProfRef function;
    ProfRef other_branch; /* writer's */
} ProfSegNamePrefix;

#define PROF_NAME_IS_SHARED 1

enum {
    PROF_NAME_QUALIFIED,       /* Solver::run */
    PROF_NAME_WITH_PARAMETERS, /* Solver::run(int) const */
    PROF_NAME_UNIQUE,          /* Solver::run(int) const@solver.cc:12 */
    PROF_NAME_BARE,            /* run; never shown, but the program may use it */
    PROF_NAME_FORMS,
};

/* A function is shown by the first of its names that is not shared. */
typedef struct {
    ProfRef names[PROF_NAME_FORMS];
    uint64_t signature, place, site, body, module; /* writer's: see function-identity.h */
} ProfSegFunction;

#define PROF_UNNAMED "(unnamed)"
#define PROF_OPENMP_BARRIER "omp barrier"
#define PROF_OPENMP_REDUCTION "omp reduction"

#define PROF_METRIC_TIME "time"
#define PROF_METRIC_ITERATION_TIME "iteration_time"
#define PROF_METRIC_NOTED_TIME "noted_time"
#define PROF_METRIC_ACTIVE_TIME "active_time"
#define PROF_METRIC_VALUE "value"
#define PROF_METRIC_CPU_TIME "cpu_time"
#define PROF_METRIC_QUEUE_WAIT "queue_wait"
#define PROF_METRIC_BYTES "bytes"
#define PROF_METRIC_DEVICE_ALLOCATED "device_allocated"
#define PROF_METRIC_ALLOCATED "allocated"
#define PROF_METRIC_LOCK_WAIT "lock_wait"
#define PROF_METRIC_UPLOADED "uploaded"
#define PROF_METRIC_SAMPLED_TIME "sampled_time"
#define PROF_METRIC_RUNNING_TIME "running_time"
#define PROF_METRIC_RUNNABLE_TIME "runnable_time"
#define PROF_METRIC_BLOCKED_TIME "blocked_time"

/* The nodes of a device's usage. Each time is that in which at least one such command ran. */
typedef enum {
    PROF_USAGE_BUSY,
    PROF_USAGE_KERNELS,
    PROF_USAGE_TRANSFERS,
    PROF_USAGE_OVERLAP, /* a kernel and a transfer at once */
    PROF_USAGE_SPAN,    /* from the first command's start to the last one's end */
    PROF_USAGE_MEMORY,
    PROF_USAGE_COUNT,
} ProfUsage;

static inline const char *prof_usage_name(ProfUsage usage)
{
    static const char *const names[PROF_USAGE_COUNT] = {
        "busy_time", "kernel_time", "transfer_time", "overlap_time", "span_time", "memory"};
    return names[usage];
}

/* In the place of a zone's name in an idle gap. The gap is filed under the command before it or,
 * if it is "queued", under the one that had been enqueued but had not started. */
#define PROF_IDLE_QUEUED "(queued)"
#define PROF_IDLE_OUTSIDE PROF_OUTSIDE_ZONES

#define PROF_OUTSIDE_ZONES "(outside zones)"
#define PROF_LOCK_HELD_BY "(held by)"
#define PROF_LOCK_UNKNOWN "(unknown)" /* in the place of both the holder's thread and its path */

enum {
    PROF_NODE_LACKS_BUCKETS = 1,    /* there was no room to count some calls in the histogram */
    PROF_NODE_LACKS_ITERATIONS = 2, /* some of its calls are in no iteration's sum */
    PROF_NODE_IS_CHANGED = 4,       /* writer's: it has finished a call in this iteration */
    PROF_NODE_IS_TORN = 8,          /* its writer was interrupted in mid-update, for good */
    PROF_NODE_IS_MISNESTED = 16,    /* some call did not end where and when it should have */
    PROF_NODE_IS_INEXACT = 32,      /* a tally is known to be off */
    PROF_NODE_OUTLIVES_RESETS = 64,
    PROF_NODE_IS_OWN_METRIC = 128, /* libprof counts it in this zone alone; it is no instrument */
};

/* A counter's figures, in the place of a node's first cache line. */
typedef struct {
    uint64_t sequence; /* as in a node; the node's `max_at` is when the last value came */
    double last, total, min, max;
    double total_rest; /* what rounding took from `total` */
    double spread;     /* the root of the squared distances from the mean; the squares could
                          overflow */
} ProfSegValues;

/* The same for a device's usage. Only memory has the last three, and only it is in the ring. */
typedef struct {
    uint64_t sequence; /* odd during a change */
    uint64_t count;    /* of commands, or allocations */
    uint64_t total;    /* ns, or bytes */
    uint64_t live, peak;
    uint64_t held; /* the part of `live` that the program has not released */
} ProfSegUsage;

/* One series: a zone or command has a node for each of its variants and metrics, all with one
 * parent and name. What a call changes fills one cache line, so that a reader can copy it between
 * two updates of a busy writer.
 *
 * A span that ended on another thread is in that thread's list, with its parent in the track on
 * which it began.
 *
 * `iterations` has the sum of each iteration that the track has caught up with. On a thread, its
 * `open_since` is how many calls those sums cover, so a reader can work out the next one. */
typedef struct {
    union {
        struct {
            uint64_t sequence; /* twice the count; odd while this line, max_at or first change */
            /* A zone's time only: ticks when its open call began, or 0. A node is open at most
             * once. */
            uint64_t open_since;
            uint64_t total, min, max;
            uint64_t squares_low, squares_high;
            uint64_t token; /* writer's */
        };
        ProfSegValues values;
        ProfSegUsage usage;
    };

    uint64_t name_key; /* low half: the name. High half: writer's */
    ProfRef parent;
    ProfRef next;
    ProfRef child_hint;   /* writer's: the zone that last came first inside this one */
    ProfRef sibling_hint; /* writer's: the zone that last came after this one */
    ProfRef hash_next;    /* writer's */
    union {
        /* "file:line". For noted_time, the slowest call's note: the text is overwritten once this
         * has moved on to another. */
        ProfRef location;
        ProfRef encloser;   /* of an anchor: the node that its open child runs inside */
        ProfRef long_calls; /* of a thread's root: see PROF_LONG_CALL_NS */
    };
    uint8_t kind;
    uint8_t flags;
    uint16_t depth; /* more than that of its parent, and of what it runs inside; anchors add none */
    ProfRef metric; /* a text; 0 is time */
    ProfRef variant; /* a text, or 0 */
    ProfRef iterations;
    uint64_t max_at; /* ticks when the longest call began */
    uint64_t items;  /* for any metric but time, writer's */

    ProfRef rows[]; /* if it has a histogram: see buckets.h. A ProfSegNodeTail follows them */
} ProfSegNode;

/* Enough for every value on the fine grid, and for those below 2^57 on the other; larger ones are
 * only in the totals. Before version 4, more rows took the tail's place. */
#define PROF_STORED_ROWS 52

/* With every value below this and their sum below 2^64, the squares stay below 2^124. */
#define PROF_MAX_VALUE (UINT64_C(1) << 60)

typedef struct {
    uint64_t value;
    uint64_t began; /* ticks; for a span from prof_record(), when it was recorded */
} ProfSegCall;

/* What few calls need, kept out of the hot path's cache lines. */
typedef struct {
    ProfSegCall first; /* of the finished calls, if there are any, the one that began earliest */
    /* The part of the series' total that went on zones that are filed elsewhere: see anchors. */
    uint64_t lent;
    /* Set by any thread. If it is later than `open_since`, that call's scope has ended, at these
     * ticks, on another thread. */
    uint64_t ended_at;
    uint64_t frame;  /* writer's: where the open call of an instrumented function is on the stack */
    ProfRef details; /* of a zone: a ProfSegZoneDetails, or 0 */
    ProfRef allocated; /* writer's: the node of a zone's PROF_METRIC_ALLOCATED, or 0 */
} ProfSegNodeTail;

typedef struct {
    uint64_t begun_at; /* the return address of the call that first began the zone, or 0 */
    uint32_t path;     /* writer's: its entry in the table of ProfPaths, or 0 */
    uint32_t spare;
} ProfSegZoneDetails;

#define PROF_TIMED_NODE_SIZE \
    (sizeof(ProfSegNode) + PROF_STORED_ROWS * sizeof(ProfRef) + sizeof(ProfSegNodeTail))

static inline ProfSegNodeTail *prof_node_tail(const ProfSegNode *node)
{
    return (ProfSegNodeTail *)(node->rows + PROF_STORED_ROWS);
}

static inline bool prof_node_is_anchor(const ProfSegNode *node, ProfAnchorType type)
{
    return node->kind == PROF_KIND_ANCHOR && (ProfRef)node->name_key == type;
}

#define PROF_CACHE_LINE 64
#define PROF_NODE_ALIGNMENT 128

static inline ProfRef prof_seg_node_name(const ProfSegNode *node)
{
    return (ProfRef)node->name_key;
}

/* A call that is open in a fiber that no thread is running. */
typedef struct {
    ProfRef node;
    uint32_t note_size;            /* writer's */
    uint64_t since;                /* ticks */
    uint64_t active, token, frame; /* writer's */
} ProfSegSuspendedCall;

/* These records are reused. While a fiber runs it has none, and its calls are in their nodes. */
typedef struct {
    ProfRef next;        /* in any direction */
    uint32_t call_count; /* 0 while the record is free or being filled */
    /* The rest, but for the calls, is the writer's. */
    ProfRef next_free;
    uint32_t size_class;
    ProfRef home; /* the root of the track on which its outermost zone began */
    uint32_t generation, skipped_count, dropped;
    uint64_t dropped_names;
    uint64_t spare;
    ProfSegSuspendedCall calls[];
} ProfSegFiber;

/* An event is one slot, followed by PROF_SLOT_MORE slots if it needs them. Every slot carries its
 * type, so a reader that was overrun finds the next event's start.
 *
 *   SHORT     value: the begin, in ticks; ns: the duration
 *   LONG      value: the begin; then MORE with the duration as its value
 *   COMMAND   value: the begin; ns: a tag for its queue, or 0. Then MORE with the duration and, as
 *             `ns`, the zone that enqueued it, or 0; and MORE with the wait in the queue and the
 *             node of its call site, or 0. A transfer has one MORE after those, with its bytes,
 *             or UINT64_MAX, and its ProfDirection
 *   NOTED     as LONG; then MORE with 12 bytes of the note in each, as `value` and `ns`
 *   VALUE     value: when it came; then MORE with the counter's double
 *   MEMORY    as VALUE, with a device's live bytes. It comes at each change, and again before the
 *             ring would lose it. It is no call, so it never counts as a missed event
 *
 * A command's begin is its start on the device, mapped to the host's ticks. Its wait is 0 if
 * unknown. Only counters and nodes of time have events.
 *
 * A span has no known begin. Here and in max_at, the moment when it was recorded stands in.
 *
 * The ring is also the histograms' queue. Up to PROF_RING_BATCH_SLOTS of the newest SHORT events
 * are in their nodes' totals but not yet in their buckets; a reader finds how many by subtracting,
 * and takes that many of the node's last events. */
typedef struct {
    uint64_t value;
    uint32_t tag; /* the node, plus the type in the bits that its alignment leaves free */
    uint32_t ns;
} ProfSegSlot;

enum {
    PROF_SLOT_SHORT = 0,
    PROF_SLOT_MORE = 1,
    PROF_SLOT_LONG = 2,
    PROF_SLOT_COMMAND = 3,
    PROF_SLOT_NOTED = 4,
    PROF_SLOT_VALUE = 5,
    PROF_SLOT_MEMORY = 6,
    PROF_SLOT_TYPE_MASK = PROF_NODE_ALIGNMENT - 1,
};

/* Which way a transfer moves its bytes. */
typedef enum {
    PROF_DIRECTION_NONE, /* or not known */
    PROF_DIRECTION_TO_DEVICE,
    PROF_DIRECTION_TO_HOST,
    PROF_DIRECTION_ON_DEVICE,
    PROF_DIRECTION_LAST = PROF_DIRECTION_ON_DEVICE,
} ProfDirection;

#define PROF_SLOT_TEXT_BYTES 12
#define PROF_RING_MAX_EVENT_SLOTS 24
#define PROF_RING_BATCH_SLOTS 128
#define PROF_RING_FIRST_SLOTS 256
#define PROF_RING_SECTIONS 15

/* Slot number n lies at position n % slots. Section 0 holds the first 256 positions and each later
 * section doubles the ring, so it grows during its first lap without moving anything. */
typedef struct {
    uint64_t head;       /* slots written */
    uint64_t more_slots; /* how many of them are MORE or MEMORY; stored before `head` */
    uint32_t slots;      /* a power of two, or 0. It shrinks in the first lap if memory runs out */
    ProfRef sections[PROF_RING_SECTIONS];
} ProfSegRing;

/* While a run is sampled, each thread has a second ring, of only its zones' calls of this length or
 * more. It reaches much further back, and yet has every call that a sample has hit, since the
 * interruption itself takes longer. The root refers to it from the first such call on, or else has
 * PROF_LONG_CALLS_LOST if there was no room. */
#define PROF_LONG_CALL_NS 500
#define PROF_LONG_CALL_SLOTS 65536
#define PROF_LONG_CALLS_LOST 1

/* The first position in a section, which is also the end of the one before. */
static inline uint32_t prof_ring_section_start(unsigned section)
{
    return section == 0 ? 0 : (uint32_t)PROF_RING_FIRST_SLOTS / 2 << section;
}

static inline unsigned prof_ring_section_of(uint32_t position)
{
    unsigned section = 0;
    while (section < PROF_RING_SECTIONS && position >= prof_ring_section_start(section + 1))
        section++;
    return section;
}

/* Its threads were never named, and only have the name that the process's first thread has. */
#define PROF_TRACK_INHERITS_NAME 1

/* A thread that ends leaves its track to the next thread of the same name and flags. `ended` then
 * stays set, so that the sum of the ended threads never loses a part.
 *
 * A track catches up with the header's generation and iteration when it next records. While its
 * generation is behind, it has no figures but its open zones. */
typedef struct {
    ProfRef next;
    ProfRef root; /* its kind says whether this is a thread or a device */
    ProfRef name;
    uint32_t ended;
    uint64_t iteration;
    uint32_t generation;
    uint32_t flags;
    int32_t thread_id; /* of the thread that has it, or had it last */
    ProfRef continues; /* the track, of the same thread, that an interrupted call left behind */
    uint64_t taken_at; /* ticks when that thread took it */
    ProfSegRing ring;
} ProfSegTrack;

static_assert(sizeof(ProfSegHeader) == 4096, "stored format");
static_assert(offsetof(ProfSegHeader, version) == 8, "the same in every version");
static_assert(offsetof(ProfSegHeader, run_id) == 24, "stored format");
static_assert(offsetof(ProfSegHeader, start_unix_ns) == 64, "the same in every version");
static_assert(offsetof(ProfSegHeader, found_dead_unix_ns) == 96, "the same in every version");
static_assert(offsetof(ProfSegHeader, is_paused) == 128, "stored format");
static_assert(offsetof(ProfSegHeader, fixed_rate) == 152, "stored format");
static_assert(offsetof(ProfSegHeader, program) == 192, "stored format");
static_assert(offsetof(ProfSegHeader, losses) == 1792, "stored format");
static_assert(sizeof(ProfSegText) == 16, "stored format");
static_assert(sizeof(ProfSegNode) == 128, "stored format");
static_assert(offsetof(ProfSegNode, name_key) == 64, "a call's figures fill one cache line");
static_assert(offsetof(ProfSegNode, kind) == 96, "stored format");
static_assert(offsetof(ProfSegNode, max_at) == 112, "stored format");
static_assert((PROF_RING_MAX_EVENT_SLOTS - 2) * PROF_SLOT_TEXT_BYTES >= PROF_MAX_NOTE, "it fits");
static_assert(PROF_TIMED_NODE_SIZE == 384, "stored format");
static_assert(sizeof(ProfSegFiber) == 48 && sizeof(ProfSegSuspendedCall) == 40, "stored format");
static_assert(sizeof(ProfSegSlot) == 16, "stored format");
static_assert(sizeof(ProfSegTrack) == 128, "stored format");
static_assert(offsetof(ProfSegTrack, ring) == 48, "stored format");
