#include "support/recording.h"

#include "core/history/history-slice.h"
#include "support/work.h"

#include <inttypes.h>
#include <prof.h>
#include <unistd.h>

static void *work(void *name)
{
    prof_thread_name(name);
    PROF_SCOPE("work; hard 2");
    prof_items(3);
    return NULL;
}

SCENARIO(awkward)
{
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    prof_describe("=formula", "-1; or \"so\"");
    prof_end("@stray");
    run_thread(work, "worker");
    run_thread(work, "+helper");
    PROF_SCOPE("a/b\\, \"c\" é");
    for (uint64_t i = 0; i < 100; i++) {
        PROF_BEGIN("=formula");
        prof_record(" line\nbreak ", i * i * 1001);
        prof_record("", 7);
        prof_counter("'level", (double)i / 7 - 3);
        prof_counter("tiny", 1e-300 / (double)(i + 1));
        if (i % 10 == 0)
            prof_note("one\tin ten");
        PROF_END("=formula");
        prof_iteration();
    }
    /* More buckets than a cell holds, and a total past a double's digits. */
    for (uint64_t ns = 1000; ns < UINT64_C(1) << 46; ns += ns / 170)
        prof_record("wide", ns);
    _exit(0);
}

SCENARIO(only_a_loss)
{
    prof_end("stray");
}

GPtrArray *record_awkward_segments(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    static const char *const scenarios[] = {"only_a_loss", "awkward"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_autoptr(Program) program = program_start(scenarios[i], "PROF_KEEP=1");
        g_free(program_finish(program));
        g_ptr_array_add(paths, program_dup_segment_path(program));
    }
    g_ptr_array_add(paths,
                    g_test_build_filename(G_TEST_DIST, "formats", "v1-opencl.profseg", NULL));
    return paths;
}

ProfSnapshot *record_awkward_and_kernels(void)
{
    g_autoptr(GPtrArray) paths = record_awkward_segments();
    return prof_load_sources(paths, NULL, NULL);
}

static void describe_block(GString *text, const ProfHistory *history, const ProfEventBlock *block)
{
    for (const ProfRowEvent *event = block->events; event < block->events + block->count; event++) {
        ProfCommandExtra command = prof_block_command(block, event);
        const ProfSeries *series = history->series->pdata[event->series];
        const ProfSeries *zone = prof_history_find_series(
            history, (ProfOrigin){series->origin.run, command.enqueued_in});
        const char *note = prof_block_note(block, event);
        g_string_append_printf(text, "%d.%u.%u %s %" PRId64 " %" PRId64 " %" PRId64 " %s %s\n",
                               block->row->kind, block->row->group, block->row->level, series->name,
                               event->end, event->ns, command.queue_wait, zone ? zone->name : "-",
                               note ? note : "-");
    }
}

char *describe_history(ProfHistory *history)
{
    GString *text = g_string_new(NULL);
    g_autoptr(ProfHistorySlice) slice = prof_history_slice_copy(history);
    for (guint i = 0; i < slice->lanes->len; i++) {
        const ProfLaneSlice *lane = &g_array_index(slice->lanes, ProfLaneSlice, i);
        g_string_append_printf(text,
                               "%s of run %u: %u open, %" PRIu64 " missing, busy %" PRId64 "\n",
                               lane->label, lane->lane->run, lane->open_zones->len,
                               prof_lane_count_missing(lane->lane, PROF_ALL_TIME),
                               prof_lane_measure_busy(lane->lane, PROF_ALL_TIME));
        for (guint j = 0; j < lane->blocks->len; j++)
            describe_block(text, history, lane->blocks->pdata[j]);
    }
    return g_string_free(text, FALSE);
}
