/* One thing that has happened in a sampled process, and the sources of such records. */
#pragma once

#include "core/stacks/address-space.h"
#include "segment/samples.h"
#include "segment/ticks.h"
#include "segment/timer-slots.h"
#include "snapshot/read/segment-view.h"

#include <gio/gio.h>

/* A sample takes up to 70 µs in a virtual machine. Few loops are in step with so odd a period. */
#define PROF_SAMPLE_PERIOD_NS 3900000

typedef enum {
    /* The process runs a new program. `bytes` are its name. */
    PROF_RECORD_START,
    PROF_RECORD_FORK,        /* a new process or thread */
    PROF_RECORD_THREAD_EXIT, /* it ran for `ns` with no sample, if that is known */
    PROF_RECORD_EXIT,
    PROF_RECORD_NAME,    /* `bytes` are the thread's */
    PROF_RECORD_MAPPING, /* `bytes` are its path */
    PROF_RECORD_SAMPLE,  /* `bytes` are the registers, and then the stack */
    PROF_RECORD_SWITCH,  /* the thread is now in `state` */
    PROF_RECORD_LOSS,    /* of `count` records, in any process */
    PROF_RECORD_RUN,     /* the process has made a segment */

    /* The thread was seen in `state` from `time` to `until`, which stands for `ns`. */
    PROF_RECORD_POLL,
    PROF_RECORD_STRETCH, /* it was in `state` for `ns` */
} ProfRecordType;

typedef struct {
    ProfRecordType type;
    int pid, tid;
    uint64_t time; /* by CLOCK_MONOTONIC_RAW */
    uint64_t ns;
    ProfThreadState state;
    ProfThreadPlace place;
    union {
        struct {
            int parent_pid, parent_tid;
        };
        ProfMapping mapping;
        ProfSegmentView *view; /* owned */
        uint64_t count, until;
        gboolean is_in_kernel;
    };

    /* The collector sets these. It numbers processes, since a pid can stand for several in turn. */
    guint process;
    guint parent_process; /* of a START: the one whose mappings it has, or 0 */
    uint64_t ticks;       /* `time` by the clock of the process's segment */
    char thread_name[16];

    size_t size;
    _Alignas(uint64_t) char bytes[]; /* and a NUL */
} ProfRecord;

static inline uint64_t prof_record_now(void)
{
    return prof_read_clock(CLOCK_MONOTONIC_RAW);
}

/* Appends a copy of `fields` with room for `size` bytes, and returns it (transfer none). */
ProfRecord *prof_records_add(GPtrArray *records, ProfRecord fields, size_t size);
ProfRecord *prof_records_add_text(GPtrArray *records, ProfRecord fields, const char *text);

ProfRecord *prof_record_new(ProfRecord fields, size_t size);
void prof_record_free(gpointer record);

typedef struct ProfRecordSource {
    ProfSampleSource kind;
    gboolean is_late; /* it was attached to a running process */

    /* Appends the new records, in any order. Returns the time until which it has now given all. It
     * may put that off, unless `is_final`. */
    uint64_t (*drain)(struct ProfRecordSource *self, GPtrArray *records, gboolean is_final);
    void (*free)(struct ProfRecordSource *self);
} ProfRecordSource;
