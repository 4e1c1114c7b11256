#include "core/sampling/perf-records.h"

/* Registers come in the order of their bits in the mask, which is not DWARF's on x86-64: there it
 * is ax, bx, cx, dx, si, di, bp, sp, ip, and then r8 to r15. */
#if defined(__x86_64__)
#define REGISTER_MASK UINT64_C(0xff01ff)
#define DWARF_NUMBER(i) \
    ((const uint8_t[]){0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15}[i])
#else
#define REGISTER_MASK ((UINT64_C(1) << PROF_REGISTER_COUNT) - 1)
#define DWARF_NUMBER(i) (i)
#endif

/* It starts a sample, and ends every other record. */
typedef struct {
    int32_t pid, tid;
    uint64_t time;
} Identity;

typedef struct {
    Identity identity;
    uint64_t abi; /* the rest is missing if there was no user code */
    uint64_t registers[PROF_REGISTER_COUNT];
    uint64_t size; /* of the room for the stack. After that comes how much of it is used */
    char stack[];
} Sample;

typedef struct {
    int32_t pid, tid;
    uint64_t start, length, position;
    uint32_t major, minor;
    uint64_t inode, inode_generation;
    uint32_t protection, flags;
    char path[];
} Mapping;

typedef struct {
    int32_t pid, parent_pid, tid, parent_tid;
} Task;

typedef struct {
    int32_t pid, tid;
    char name[];
} Name;

struct perf_event_attr prof_perf_describe_event(uint32_t stack_bytes)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = PROF_SAMPLE_PERIOD_NS,
        .sample_type =
            PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .sample_regs_user = REGISTER_MASK,
        .sample_stack_user = stack_bytes,
        .disabled = 1,
        .inherit = 1,
        .exclude_hv = 1,
        .mmap = 1,
        .mmap2 = 1,
        .comm = 1,
        .comm_exec = 1,
        .task = 1,
        .context_switch = 1,
        .sample_id_all = 1,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC_RAW,
    };
}

static void decode_sample(const struct perf_event_header *header, GPtrArray *records)
{
    const Sample *sample = (const Sample *)(header + 1);
    if (sample->abi == PERF_SAMPLE_REGS_ABI_NONE)
        return;
    uint64_t used = 0;
    if (sample->size > 0)
        memcpy(&used, sample->stack + sample->size, sizeof used);
    ProfRecord fields = {PROF_RECORD_SAMPLE,
                         sample->identity.pid,
                         sample->identity.tid,
                         sample->identity.time,
                         PROF_SAMPLE_PERIOD_NS,
                         .is_in_kernel = (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
                                         PERF_RECORD_MISC_KERNEL};
    uint64_t registers[PROF_REGISTER_COUNT];
    for (int i = 0; i < PROF_REGISTER_COUNT; i++)
        registers[DWARF_NUMBER(i)] = sample->registers[i];
    ProfRecord *record = prof_records_add(records, fields, sizeof registers + used);
    memcpy(mempcpy(record->bytes, registers, sizeof registers), sample->stack, used);
}

static void decode_task(const struct perf_event_header *header, uint64_t time, GPtrArray *records)
{
    const Task *task = (const Task *)(header + 1);
    ProfRecordType type =
        header->type == PERF_RECORD_FORK ? PROF_RECORD_FORK : PROF_RECORD_THREAD_EXIT;
    prof_records_add(records,
                     (ProfRecord){type, task->pid, task->tid, time, .parent_pid = task->parent_pid,
                                  .parent_tid = task->parent_tid},
                     0);
}

static ProfThreadState state_after(const struct perf_event_header *header)
{
    if (!(header->misc & PERF_RECORD_MISC_SWITCH_OUT))
        return PROF_THREAD_RUNNING;
    return header->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? PROF_THREAD_RUNNABLE
                                                              : PROF_THREAD_BLOCKED;
}

void prof_perf_decode(const struct perf_event_header *header, GPtrArray *records)
{
    const void *body = header + 1;
    const Identity *identity = (const Identity *)((const char *)header + header->size) - 1;
    ProfRecord fields = {.pid = identity->pid, .tid = identity->tid, .time = identity->time};
    switch (header->type) {
    case PERF_RECORD_SAMPLE:
        decode_sample(header, records);
        break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        decode_task(header, identity->time, records);
        break;
    case PERF_RECORD_MMAP2: {
        const Mapping *found = body;
        fields.type = PROF_RECORD_MAPPING;
        fields.mapping = (ProfMapping){found->start, found->start + found->length, found->position,
                                       found->inode};
        prof_records_add_text(records, fields, found->path);
        break;
    }
    case PERF_RECORD_COMM: {
        const Name *found = body;
        fields.type =
            header->misc & PERF_RECORD_MISC_COMM_EXEC ? PROF_RECORD_START : PROF_RECORD_NAME;
        fields.tid = found->tid; /* one thread can name another */
        prof_records_add_text(records, fields, found->name);
        break;
    }
    case PERF_RECORD_SWITCH:
        fields.type = PROF_RECORD_SWITCH;
        fields.state = state_after(header);
        prof_records_add(records, fields, 0);
        break;
    case PERF_RECORD_LOST:
        fields.type = PROF_RECORD_LOSS;
        fields.count = ((const uint64_t *)body)[1];
        prof_records_add(records, fields, 0);
        break;
    default:
        break;
    }
}
