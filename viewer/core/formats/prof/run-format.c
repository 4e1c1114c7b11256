/* Packs and unpacks a ProfRun (its identity, clocks and losses) for .prof files and streams. */
#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/prof/snapshot-format.h"
#include "snapshot/text/safe-text.h"

enum {
    HAS_LAYER = 1,
    IS_PAUSED = 2,
    WAS_CUT = 4,
    LACKS_STATE = 8,
    LACKS_ELAPSED = 16
};

/* The source of samples, the clock and the overhead figures are packed in the high bits of the
 * flags, where older readers ignore them. */
#define SAMPLED_SHIFT 6
#define CLOCK_SHIFT 8
#define INSIDE_SHIFT 16
#define AROUND_SHIFT 32
#define INSTRUMENTS_SHIFT 48

static gboolean have_same_losses(const ProfRun *run, const ProfRun *other)
{
    gboolean are_same = run->loss_count == other->loss_count;
    for (size_t i = 0; are_same && i < run->loss_count; i++) {
        const ProfLoss *a = &run->losses[i], *b = &other->losses[i];
        are_same = a->cause == b->cause && a->count == b->count && g_strcmp0(a->name, b->name) == 0;
    }
    return are_same;
}

void prof_pack_run(GString *out, const ProfRun *run, const ProfRun *before)
{
    gboolean is_new = !before || !g_str_equal(run->id, before->id);
    gboolean has_new_losses = is_new || !have_same_losses(run, before);
    prof_pack(out, (is_new ? PROF_PART_TEXTS : 0) | (has_new_losses ? PROF_PART_LOSSES : 0));
    if (is_new) {
        const char *const texts[] = {run->id, run->program, run->host, run->command,
                                     run->taken_as_written};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            prof_pack_text(out, texts[i]);
        prof_pack_signed(out, run->pid);
        prof_pack_signed(out, run->rank);
    }
    const uint64_t numbers[] = {
        run->state,
        run->has_layer * HAS_LAYER | run->is_paused * IS_PAUSED | run->was_cut * WAS_CUT |
            run->lacks_state * LACKS_STATE | run->lacks_elapsed * LACKS_ELAPSED |
            (uint64_t)run->sample_source << SAMPLED_SHIFT | (uint64_t)run->clock << CLOCK_SHIFT |
            (uint64_t)run->overhead.inside << INSIDE_SHIFT |
            (uint64_t)run->overhead.around << AROUND_SHIFT |
            (uint64_t)run->overhead.instruments << INSTRUMENTS_SHIFT,
        run->generation,
        run->started_at,
        run->taken_at,
        run->elapsed,
        run->start_ticks,
        run->end_ticks,
        run->from_ticks,
        run->tick_rate};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        prof_pack(out, numbers[i]);
    if (has_new_losses)
        prof_pack(out, run->loss_count);
    for (size_t i = 0; has_new_losses && i < run->loss_count; i++) {
        prof_pack(out, run->losses[i].cause);
        prof_pack(out, run->losses[i].count);
        prof_pack_text(out, run->losses[i].name);
    }
}

static void unpack_text_field(ProfUnpacker *in, char *field, size_t size)
{
    prof_text_copy_valid(field, size, prof_unpack_text(in), size);
}

static int32_t unpack_id(ProfUnpacker *in)
{
    int64_t id = prof_unpack_signed(in);
    return id >= 0 && id <= G_MAXINT32 ? (int32_t)id : -1;
}

static void unpack_losses(ProfUnpacker *in, ProfRun *run)
{
    while (run->loss_count > 0)
        free(run->losses[--run->loss_count].name);
    for (uint64_t left = prof_unpack(in, PROF_MAX_LOSSES); left > 0; left--) {
        ProfLossCause cause = (ProfLossCause)prof_unpack(in, UINT32_MAX);
        uint64_t count = prof_unpack(in, UINT64_MAX);
        prof_abort_if_false(prof_run_add_loss(run, cause, prof_unpack_optional_text(in), count));
    }
}

ProfRun *prof_unpack_run(ProfUnpacker *in, const ProfRun *before)
{
    ProfRun *run = before ? prof_abort_if_null(prof_run_copy(before)) : g_new0(ProfRun, 1);
    uint64_t parts = prof_unpack(in, PROF_PART_TEXTS | PROF_PART_LOSSES);
    if (parts & PROF_PART_TEXTS) {
        unpack_text_field(in, run->id, sizeof run->id);
        unpack_text_field(in, run->program, sizeof run->program);
        unpack_text_field(in, run->host, sizeof run->host);
        unpack_text_field(in, run->command, sizeof run->command);
        unpack_text_field(in, run->taken_as_written, sizeof run->taken_as_written);
        run->pid = unpack_id(in);
        run->rank = unpack_id(in);
    }
    run->state = (ProfRunState)prof_unpack(in, PROF_RUN_DIED);
    uint64_t flags = prof_unpack(in, UINT64_MAX);
    run->has_layer = flags & HAS_LAYER;
    run->is_paused = flags & IS_PAUSED;
    run->was_cut = flags & WAS_CUT;
    run->lacks_state = flags & LACKS_STATE;
    run->lacks_elapsed = flags & LACKS_ELAPSED;
    uint8_t source = (uint8_t)flags >> SAMPLED_SHIFT;
    run->sample_source = source <= PROF_SAMPLED_ELSEWHERE ? source : PROF_SAMPLED_NEVER;
    uint8_t clock = (uint8_t)(flags >> CLOCK_SHIFT);
    run->clock = clock <= PROF_CLOCK_MONOTONIC ? clock : PROF_CLOCK_UNKNOWN;
    run->overhead =
        (ProfOverhead){(uint16_t)(flags >> INSIDE_SHIFT), (uint16_t)(flags >> AROUND_SHIFT),
                       .instruments = (uint16_t)(flags >> INSTRUMENTS_SHIFT)};
    run->generation = (uint32_t)prof_unpack(in, UINT32_MAX);
    uint64_t *const numbers[] = {&run->started_at,  &run->taken_at,  &run->elapsed,
                                 &run->start_ticks, &run->end_ticks, &run->from_ticks,
                                 &run->tick_rate};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = prof_unpack(in, UINT64_MAX);
    if (parts & PROF_PART_LOSSES)
        unpack_losses(in, run);
    return run;
}
