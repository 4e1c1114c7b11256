/* A run's samples, as its sampler has added them up. They hold no part of any stack.
 *
 *   header, nodes, waits, texts
 *
 * The sampler is a reader, so these are not in the segment, but they refer to its nodes. A launcher
 * keeps a copy beside the segment for other readers, named by the run's id and this suffix. Numbers
 * have the machine's byte order. */
#pragma once

#include "segment/layout.h"

#define PROF_SAMPLES_MAGIC "PROFSMP"
#define PROF_SAMPLES_VERSION 1
#define PROF_SAMPLES_SUFFIX ".profsamples"

#define PROF_MAX_SAMPLE_NODES 131072
#define PROF_MAX_SAMPLE_WAITS 16384

/* Rows that stand among the functions. */
#define PROF_ZONE_UNKNOWN "(zone unknown)"
#define PROF_BROKEN_STACK "(callers unknown)"
#define PROF_IN_KERNEL "(kernel)"
#define PROF_IN_LIBPROF "(libprof)"

typedef enum {
    PROF_SAMPLED_NEVER,
    PROF_SAMPLED_BY_TIMER,
    PROF_SAMPLED_BY_PERF,
    PROF_SAMPLED_ELSEWHERE, /* by another tool; only in a snapshot */
} ProfSampleSource;

typedef enum {
    PROF_THREAD_RUNNING,
    PROF_THREAD_RUNNABLE, /* it waits for a processor */
    PROF_THREAD_BLOCKED,
    PROF_THREAD_STATES,
} ProfThreadState;

typedef enum {
    /* `key` is its name, a text. `detail` is its track's root, or 0 if it has reached no zone. */
    PROF_SAMPLE_THREAD = 1,
    PROF_SAMPLE_ZONE = 2,     /* below a thread; `key` is a node of that thread's track */
    PROF_SAMPLE_FUNCTION = 3, /* `key` is its name, and `detail` its "file:line" or 0 */
    PROF_SAMPLE_LINE = 4,     /* below a thread; `key` is its file, and `detail` its number */
    PROF_SAMPLE_STATE = 5,    /* below a thread or a zone; `key` is a ProfThreadState */
} ProfSampleKind;

/* A function's figures include those of the functions below it. A state's are of its parent alone.
 */
typedef struct {
    uint32_t kind;
    uint32_t parent; /* the index of an earlier node; for a thread, its track's flags */
    uint32_t key, detail;
    uint64_t count, ns;
} ProfSampleNode;

/* A stretch in which a thread did not run. */
typedef struct {
    uint64_t begin; /* in the segment's ticks */
    uint64_t ns;
    ProfRef root; /* of its track */
    uint32_t state;
} ProfSampleWait;

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t source;
    uint8_t run_id[16];
    uint32_t generation; /* the segment's; the samples from before a reset are void */
    uint32_t node_count;
    uint32_t wait_count; /* only the newest are kept, oldest first */
    uint32_t text_size;  /* a text is the offset of a string; the one at 0 is empty */
    uint64_t waits_ever; /* how many there have been, with those that are no longer here */
    uint64_t period;     /* of the samples, in ns */
    uint64_t dropped, unjoined, without_room;
    uint8_t is_late;     /* the run was under way when sampling began */
    uint8_t lacks_waits; /* the source lost some, so the states' times are not exact */
    uint8_t is_final;    /* otherwise they lag a little behind the segment */
    uint8_t spare;
    uint32_t missed; /* how many samples were due to threads that ended before their first */
} ProfSamplesHeader;

static_assert(sizeof(ProfSampleNode) == 32 && sizeof(ProfSampleWait) == 24, "stored format");
static_assert(sizeof(ProfSamplesHeader) == 96, "stored format");
