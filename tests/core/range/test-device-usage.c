/* A device's busy time, memory, bytes and call sites in a dragged range. */
#include "core/range/sum-events.h"
#include "record/plugin/tallies.h"
#include "support/inspect.h"

typedef struct {
    ProfHistory *history;
    ProfSnapshot *whole;
    const ProfRow *memory;
    ProfTimestamp start; /* of the first command */
} Recording;

static void recording_clear(Recording *recording)
{
    prof_snapshot_free(recording->whole);
    prof_history_free(recording->history);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

#define MS INT64_C(1000000)

/* In ms:   0    10   20   30   40   50   60   70   80   90   100
 * queue 1  [ kernel  ]         [ kernel       ]              [marker]
 * queue 2       [ 100 B   ]         [ 7 B]                            */
SCENARIO(two_queues)
{
    static const struct {
        ProfKind kind;
        uint32_t queue;
        uint64_t from, to, bytes;
        const char *name, *site;
    } commands[] = {
        {PROF_KIND_KERNEL, 1, 0, 20, PROF_NO_VALUE, "step", "/gone+0x1 modified:1"},
        {PROF_KIND_TRANSFER, 2, 10, 30, 100, "copy", "/gone+0x2 modified:1"},
        {PROF_KIND_TRANSFER, 2, 50, 60, 7, "copy", "/gone+0x2 modified:1"},
        {PROF_KIND_KERNEL, 1, 40, 70, PROF_NO_VALUE, "step", "/gone+0x3 modified:1"},
        {PROF_KIND_COMMAND, 1, 100, 110, PROF_NO_VALUE, "marker", "/gone+0x4 modified:1"},
    };
    ProfRef zone;
    g_assert_true(prof_private_note_zone(&zone));
    ProfDeviceTrack *device = prof_private_add_device("GPU");
    uint64_t start = prof_private_now();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        prof_private_add_command(
            &(ProfCommandRecord){
                .track = device,
                .kind = commands[i].kind,
                .zone = zone,
                .queue_tag = commands[i].queue,
                .name = prof_private_name(commands[i].name),
                .site = prof_private_add_site(commands[i].site),
                .begin = start + commands[i].from * MS,
                .values = {(commands[i].to - commands[i].from) * MS, 0, commands[i].bytes}},
            false);
    prof_private_add_busy_time(device, 0, G_N_ELEMENTS(commands),
                               (uint64_t[]){70 * MS, 50 * MS, 30 * MS, 20 * MS, 110 * MS});

    static const int changes[] = {1000, 200, -1000, 30, -200, -30};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_usleep(10);
        prof_private_count_memory(device,
                                  changes[i] > 0 ? PROF_MEMORY_ALLOCATED
                                                 : PROF_MEMORY_RELEASED | PROF_MEMORY_FREED,
                                  (uint64_t)ABS(changes[i]));
    }
    checkpoint();
}

static Recording record_two_queues(void)
{
    g_autoptr(Program) program = program_start("two_queues", "PROF_CLOCK=monotonic");
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    Recording self = {.history = prof_history_new()};
    self.whole = prof_load_one(path, &(ProfLoadOptions){.history = self.history}, NULL);
    ProfLane *lane = self.history->lanes->pdata[0];
    if (lane->kind != PROF_KIND_DEVICE)
        lane = self.history->lanes->pdata[1];
    self.memory = prof_lane_find_memory(lane);
    self.start =
        prof_cursor_block(&(ProfCursor){.row = prof_lane_obtain_row(lane, PROF_ROW_COMMANDS, 0, 0)})
            ->earliest;
    return self;
}

static ProfSnapshot *sum_ms(const Recording *recording, int64_t from, int64_t to)
{
    uint64_t missing;
    return prof_sum_events(recording->whole, recording->history,
                           (ProfInterval){recording->start + from * MS, recording->start + to * MS},
                           NULL, &missing);
}

static const ProfNode *find_on_device(const ProfSnapshot *range, ProfKind kind, const char *name)
{
    return prof_tree_find(range->tracks, range->tracks->top->last_child, kind, name);
}

static const ProfFigures *usage_of(const ProfSnapshot *range, ProfUsage usage)
{
    const ProfNode *node = find_on_device(range, PROF_KIND_USAGE, prof_usage_name(usage));
    g_assert_nonnull(node);
    return node->figures;
}

/* Busy, kernels, transfers, both and span, in ms; each with a ~ if it is not exact. */
static void assert_times(const Recording *recording, int64_t from, int64_t to, const char *expected)
{
    g_autoptr(ProfSnapshot) range = sum_ms(recording, from, to);
    g_autoptr(GString) text = g_string_new(NULL);
    for (ProfUsage usage = 0; usage < PROF_USAGE_MEMORY; usage++)
        g_string_append_printf(text, "%s%s%.9g", usage > 0 ? " " : "",
                               usage_of(range, usage)->inexact ? "~" : "",
                               (double)usage_of(range, usage)->total / MS);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_times_are_unions_cut_to_the_range(void)
{
    g_auto(Recording) recording = record_two_queues();
    assert_times(&recording, -5, 200, "70 50 30 20 110");
    assert_times(&recording, 15, 55, "30 20 20 10 40");
    assert_times(&recording, 35, 90, "30 30 10 10 55");
    assert_times(&recording, 42, 48, "6 6 0 0 6");
    assert_times(&recording, 80, 150, "10 0 0 0 30");
}

static void test_transfers_have_bytes_and_commands_have_sites(void)
{
    g_auto(Recording) recording = record_two_queues();
    g_autoptr(ProfSnapshot) all = sum_ms(&recording, -5, 200), late = sum_ms(&recording, 35, 90);
    const ProfFigures *bytes =
        prof_node_metric(find_on_device(all, PROF_KIND_TRANSFER, "copy"), PROF_METRIC_BYTES);
    g_assert_cmpuint((uint64_t)bytes->total, ==, 107);
    g_assert_cmpuint(bytes->max, ==, 100);
    bytes = prof_node_metric(find_on_device(late, PROF_KIND_TRANSFER, "copy"), PROF_METRIC_BYTES);
    g_assert_cmpuint((uint64_t)bytes->total, ==, 7);
    g_assert_null(
        prof_node_metric(find_on_device(all, PROF_KIND_KERNEL, "step"), PROF_METRIC_BYTES));

    const ProfNode *site = find_on_device(late, PROF_KIND_SITE, "step")->first_child;
    g_assert_cmpstr(site->name, ==, "/gone+0x3");
    g_assert_cmpuint((uint64_t)site->figures->total, ==, 30 * MS);
    g_assert_null(site->next_sibling);
    assert_losses(all, "");
}

static ProfTimestamp time_of_change(const Recording *recording, guint number)
{
    return prof_cursor_event(&(ProfCursor){recording->memory, 0, number})->end;
}

/* From just after one change of memory to just after another. */
static void assert_memory(const Recording *recording, guint from, guint to, const char *expected)
{
    uint64_t missing;
    g_autoptr(ProfSnapshot) range = prof_sum_events(
        recording->whole, recording->history,
        (ProfInterval){time_of_change(recording, from) + 1, time_of_change(recording, to) + 2},
        NULL, &missing);
    const ProfFigures *memory = usage_of(range, PROF_USAGE_MEMORY);
    g_autofree char *text = g_strdup_printf(
        "%s%d bytes in %d, peak %d, live %d", memory->inexact ? "~" : "", (int)memory->total,
        (int)memory->count, (int)memory->max, (int)memory->open);
    g_assert_cmpstr(text, ==, expected);
    g_assert_cmpuint(missing, ==, 0);
}

static void test_memory_has_the_ranges_own_peak(void)
{
    g_auto(Recording) recording = record_two_queues();
    assert_memory(&recording, 0, 3, "230 bytes in 2, peak 1200, live 230");
    assert_memory(&recording, 2, 4, "30 bytes in 1, peak 230, live 30");
    assert_memory(&recording, 2, 2, "0 bytes in 0, peak 200, live 200");
    assert_memory(&recording, 3, 5, "0 bytes in 0, peak 230, live 0");
}

static void test_what_lacks_events_is_not_exact(void)
{
    g_auto(Recording) recording = record_two_queues();
    ProfLane *lane = recording.memory->lane;
    ProfTimestamp lost = time_of_change(&recording, 3) + 5;
    prof_lane_add_gap(lane, (ProfGap){PROF_GAP_MISSED, lost, lost, .count = 0});
    assert_memory(&recording, 0, 2, "200 bytes in 1, peak 1200, live 200");
    assert_memory(&recording, 2, 4, "~30 bytes in 1, peak 230, live 30");
    assert_memory(&recording, 4, 5, "0 bytes in 0, peak 30, live 0");
    assert_times(&recording, -5, 200, "70 50 30 20 110");

    lost = recording.start + 80 * MS;
    prof_lane_add_gap(lane, (ProfGap){PROF_GAP_MISSED, lost, lost, .count = 1});
    assert_times(&recording, 35, 90, "~30 ~30 ~10 ~10 ~55");
    assert_times(&recording, 15, 55, "30 20 20 10 40");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/device-usage/times-are-unions-cut-to-the-range",
             test_times_are_unions_cut_to_the_range);
    test_add("/device-usage/transfers-have-bytes-and-commands-have-sites",
             test_transfers_have_bytes_and_commands_have_sites);
    test_add("/device-usage/memory-has-the-ranges-own-peak", test_memory_has_the_ranges_own_peak);
    test_add("/device-usage/what-lacks-events-is-not-exact", test_what_lacks_events_is_not_exact);
    return g_test_run();
}
