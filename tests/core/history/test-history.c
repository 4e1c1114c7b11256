/* The events that a session keeps, and the calls that it finds among them. */
#include "core/layout/timeline-layout.h"
#include "core/live/event-decoder.h"
#include "core/session/session.h"
#include "record/plugin/device-commands.h"
#include "snapshot/read/read-run.h"
#include "support/calls.h"
#include "support/inspect.h"
#include "support/recording.h"

#include <prof.h>

#define QUICK_CALLS 20000
#define ROUNDS 5

typedef struct {
    Program *program;
    ProfSession *session;
    ProfHistory *history;
} Scene;

static void scene_clear(Scene *scene)
{
    g_object_unref(scene->session);
    program_free(scene->program);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

static Scene attach(const char *scenario, const char *settings)
{
    Scene scene = {.program = program_start(scenario, settings)};
    program_await_checkpoint(scene.program);
    g_autofree char *path = program_dup_segment_path(scene.program);
    scene.session = prof_session_attach(path, NULL);
    scene.history = prof_session_get_history(scene.session);
    WAIT_UNTIL(prof_session_get_model(scene.session));
    return scene;
}

static const ProfNode *node_of(const Scene *scene, const char *path)
{
    return node_at(prof_session_get_model(scene->session)->by_path, path);
}

/* Kept, missed or discarded. */
static uint64_t count_accounted(const Scene *scene)
{
    PROF_LOCK_HISTORY(scene->history);
    uint64_t count = scene->history->event_count;
    for (guint i = 0; i < scene->history->lanes->len; i++)
        count += prof_lane_count_missing(scene->history->lanes->pdata[i], PROF_ALL_TIME);
    return count;
}

/* The last events can come after the first snapshot that says that the run has ended. */
static void finish(const Scene *scene)
{
    program_continue(scene->program);
    program_finish_quietly(scene->program);
    WAIT_UNTIL(prof_session_get_model(scene->session)->whole->has_ended);
    uint64_t calls =
        count_calls(prof_session_get_model(scene->session)->whole->snapshot->tracks, NULL);
    WAIT_UNTIL(count_accounted(scene) >= calls);
}

static ProfCall find_max(const Scene *scene, const char *path)
{
    ProfCall call;
    g_assert_true(prof_calls_find_max(scene->history, node_of(scene, path),
                                      prof_session_get_model(scene->session)->whole->snapshot,
                                      PROF_ALL_TIME, &call));
    return call;
}

static void call_quickly(void)
{
    for (int i = 0; i < QUICK_CALLS; i++) {
        PROF_SCOPE("quick");
    }
}

SCENARIO(rounds)
{
    prof_record("early", 1000);
    call_quickly();
    checkpoint();
    prof_record("early", 10);
    prof_begin("rare");
    prof_note("the one");
    prof_end("rare");
    for (int round = 1; round < ROUNDS; round++) {
        checkpoint();
        call_quickly();
    }
    checkpoint();
}

static void run_rounds(const Scene *scene)
{
    for (int round = 1; round <= ROUNDS; round++) {
        program_continue(scene->program);
        program_await_checkpoint(scene->program);
        WAIT_UNTIL(count_accounted(scene) == (uint64_t)round * QUICK_CALLS + 3);
    }
    finish(scene);
}

static void test_every_event_is_kept_or_counted_in_a_gap(void)
{
    g_auto(Scene) scene = attach("rounds", "PROF_RING=4K");
    WAIT_UNTIL(count_accounted(&scene) == QUICK_CALLS + 1);
    run_rounds(&scene);
    ProfCall early = find_max(&scene, "main/early");
    g_assert_true(early.state == PROF_CALL_BEFORE_VIEWER && early.amount == 1000);

    PROF_LOCK_HISTORY(scene.history);
    const ProfLane *lane = scene.history->lanes->pdata[0];
    g_assert_cmpint(g_array_index(lane->gaps, ProfGap, 0).cause, ==, PROF_GAP_BEFORE_VIEWER);
    g_assert_cmpint(g_array_index(lane->gaps, ProfGap, 0).to, >=, early.end);
}

static void test_the_slowest_calls_outlast_the_history(void)
{
    const size_t limit = 200000;
    g_auto(Scene) scene = attach("rounds", NULL);
    prof_history_set_limit(scene.history, limit);
    run_rounds(&scene);
    ProfCall rare = find_max(&scene, "main/rare"), found;
    g_assert_true(rare.state == PROF_CALL_SEEN);
    g_assert_cmpstr(rare.note, ==, "the one");
    g_assert_false(prof_calls_find_near(scene.history, rare.row, rare.begin, 0, &found));
    g_assert_cmpfloat(find_max(&scene, "main/quick").amount, ==,
                      (double)node_of(&scene, "main/quick")->figures->max);
    PROF_LOCK_HISTORY(scene.history);
    g_assert_cmpuint(scene.history->bytes, <=, limit);
}

static void test_a_dense_row_costs_its_pixels_and_hides_no_match(void)
{
    g_auto(Scene) scene = attach("rounds", NULL);
    run_rounds(&scene);
    ProfCall rare = find_max(&scene, "main/rare"), found;
    ProfSearch search = {(char *)"rar", 1};
    g_assert_true(prof_calls_find_match(scene.history, &search, PROF_ALL_TIME.to, -1, &found));
    g_assert_true(is_same_call(&found, &rare));

    ProfTimeScale scale = {prof_history_get_extent(scene.history), 300};
    PROF_LOCK_HISTORY(scene.history);
    g_autoptr(GArray) boxes = prof_timeline_lay_out_row(scene.history, rare.row, &scale, &search);
    g_assert_cmpuint(boxes->len, <=, 300);
    guint matches = 0;
    for (guint i = 0; i < boxes->len; i++) {
        const ProfTimelineBox *box = &g_array_index(boxes, ProfTimelineBox, i);
        matches += box->is_match;
        if (box->is_match)
            g_assert_cmpfloat_with_epsilon(box->right, prof_time_scale_x(&scale, rare.end), 2.1);
    }
    g_assert_cmpuint(matches, ==, 1);
}

/* Two queues, whose commands begin together. */
SCENARIO(queues)
{
    ProfDeviceTrack *device = NULL;
    for (uint32_t frame = 0; frame < 3; frame++) {
        PROF_SCOPE("frame");
        prof_note(frame == 1 ? "second" : "other");
        device = device ? device : prof_private_add_device("GPU");
        g_usleep(3000);
        uint64_t now = prof_private_now();
        for (uint32_t queue = 1; frame == 1 && queue <= 2; queue++) {
            ProfCommandRecord command = {
                .track = device,
                .kind = PROF_KIND_KERNEL,
                .queue_tag = queue,
                .name = prof_private_name("blur"),
                .begin = now,
                .values = {500000 * (uint64_t)queue, 70000, PROF_NO_VALUE}};
            g_assert_true(prof_private_note_zone(&command.zone));
            prof_private_add_command(&command, false);
        }
    }
    checkpoint();
}

static void test_a_command_has_its_queue_its_wait_and_its_zone(void)
{
    g_auto(Scene) scene = attach("queues", NULL);
    WAIT_UNTIL(count_accounted(&scene) == 5);
    ProfCall kernel = find_max(&scene, "GPU/frame/blur"), zone;
    g_assert_cmpint(kernel.command.queue_wait, ==, 70000);
    g_assert_cmpuint(kernel.row->group, ==, 1);
    g_assert_true(prof_calls_find_enqueuer(scene.history, &kernel, &zone));
    g_assert_cmpstr(zone.note, ==, "second");
    PROF_LOCK_HISTORY(scene.history);
    g_assert_cmpint(prof_lane_measure_busy(kernel.row->lane, PROF_ALL_TIME), ==, 1000000);
    g_assert_cmpint(
        prof_lane_measure_busy(kernel.row->lane, (ProfInterval){kernel.end - 10, kernel.end + 10}),
        ==, 10);
}

SCENARIO(mixed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int i = 0; i < QUICK_CALLS; i++) {
        int lot = g_rand_int_range(random, 0, 100);
        prof_begin(lot % 2 ? "odd" : "even");
        if (lot < 4)
            prof_note("noted");
        else if (lot < 8)
            prof_record("span", 5);
        prof_end(NULL);
    }
}

/* With a reset a quarter of the way in, and a rate that moves later events back. */
static ProfHistory *file_ring(ProfSegmentView *view, gboolean has_short_cut)
{
    ProfHistory *history = prof_history_new();
    g_autofree ProfRun *run = g_new0(ProfRun, 1);
    prof_run_read(run, view);
    ProfEventDecoder decoder = prof_event_decoder_start(history, 0, view, run, run->started_at);
    const ProfSegTrack *track = prof_segment_view_next_track(view, NULL, NULL);
    ProfLane *lane = prof_event_decoder_series(&decoder, track->root)->lane;
    lane->label = "main";
    ProfRingReader reader = {0};
    for (int turn = 0; !reader.caught_up; turn++) {
        ProfRingCopy copy;
        prof_ring_read(&reader, view, track, &copy);
        if (turn == 10)
            prof_event_decoder_set_rate(&decoder, decoder.rate / 10 * 9, run->start_ticks);
        if (turn == 20)
            prof_history_note_reset(history, history->runs->pdata[0], lane->last_end + 5000);
        for (ProfEvent event; prof_ring_next_event(&copy, &event);) {
            prof_event_decoder_add(&decoder, lane, prof_event_decoder_series(&decoder, event.node),
                                   &event);
            if (has_short_cut)
                prof_event_decoder_add_plain_zones(&decoder, lane, &copy);
        }
    }
    return history;
}

static void test_the_short_cut_for_plain_zones_changes_nothing(void)
{
    g_autoptr(Program) program = program_start("mixed", "PROF_KEEP=1");
    program_finish_quietly(program);
    g_autofree char *path = program_dup_segment_path(program);
    g_auto(ProfSegmentView) view;
    g_assert_true(prof_segment_open(&view, path, NULL));
    g_autoptr(ProfHistory) slow = file_ring(&view, FALSE), quick = file_ring(&view, TRUE);
    g_autofree char *expected = describe_history(slow), *got = describe_history(quick);
    g_assert_true(g_str_equal(got, expected));
    g_assert_cmpuint(quick->event_count, ==, slow->event_count);
    for (guint i = 1; i < slow->series->len; i++) {
        const ProfSeries *a = quick->series->pdata[i], *b = slow->series->pdata[i];
        g_assert_cmpuint(a->kept.count, ==, b->kept.count);
        for (guint j = 0; j < PROF_KEPT_CALLS; j++) {
            ProfStoredCall ours = prof_kept_calls_get(&a->kept, a->row, j),
                           theirs = prof_kept_calls_get(&b->kept, b->row, j);
            g_assert_true(ours.event.end == theirs.event.end && ours.event.ns == theirs.event.ns);
            g_assert_cmpstr(ours.extra, ==, theirs.extra);
        }
    }
}

#define MANY_NAMES 400
#define CALLS_OF_EACH 5

SCENARIO(many_names)
{
    prof_record("first", 1);
    checkpoint();
    for (int call = 1; call <= CALLS_OF_EACH; call++)
        for (int i = 0; i < MANY_NAMES; i++) {
            char name[16];
            g_snprintf(name, sizeof name, "span %d", i);
            prof_record(name, call);
        }
    checkpoint();
}

static void test_calls_with_no_room_to_be_kept_are_listed_from_the_events(void)
{
    const size_t limit = 300000;
    g_auto(Scene) scene = attach("many_names", NULL);
    prof_history_set_limit(scene.history, limit);
    program_continue(scene.program);
    program_await_checkpoint(scene.program);
    finish(&scene);

    guint refused = 0;
    for (int i = 0; i < MANY_NAMES; i++) {
        g_autofree char *path = g_strdup_printf("main/span %d", i);
        const ProfNode *node = node_of(&scene, path);
        ProfCall calls[PROF_LATEST_CALLS];
        g_assert_cmpuint(prof_calls_get_slowest(scene.history, node, PROF_ALL_TIME, calls), ==,
                         CALLS_OF_EACH);
        g_assert_cmpfloat(calls[0].amount, ==, CALLS_OF_EACH);
        g_assert_cmpuint(prof_calls_get_latest(scene.history, node, PROF_ALL_TIME, calls), ==,
                         CALLS_OF_EACH);
        g_assert_cmpfloat(calls[CALLS_OF_EACH - 1].amount, ==, 1);
        refused += prof_kept_calls_are_refused(&calls[0].series->kept);
    }
    g_assert_true(refused > 0 && refused < MANY_NAMES);
    PROF_LOCK_HISTORY(scene.history);
    g_assert_cmpuint(scene.history->bytes, <=, limit);
}

static void test_checkpoints_take_room_from_the_events_but_leave_them_half(void)
{
    const size_t limit = 1000000;
    g_auto(Scene) scene = attach("rounds", NULL);
    prof_history_set_limit(scene.history, limit);
    run_rounds(&scene);
    g_assert_cmpuint(scene.history->reserved_bytes, >, 0);
    g_assert_cmpuint(scene.history->bytes, >, limit * 3 / 4);
    for (size_t reserved = limit / 4; reserved <= 2 * limit; reserved *= 8) {
        prof_history_reserve(scene.history, reserved);
        PROF_LOCK_HISTORY(scene.history);
        prof_history_trim(scene.history);
        double expected = (double)(limit - MIN(reserved, limit / 2));
        g_assert_cmpfloat_with_epsilon((double)scene.history->bytes, expected, limit / 20.0);
    }
}

static void test_rounding_gives_a_brief_command_no_row_of_its_own(void)
{
    ProfLane *lane = prof_lane_new(PROF_KIND_DEVICE, 0, 0);
    ProfRow *row = prof_lane_obtain_row(lane, PROF_ROW_COMMANDS, 0, 0);
    row->last_end = 10000;
    g_assert_true(prof_lane_obtain_vacant_row(lane, row->kind, 0, (ProfInterval){9998, 9999}) ==
                  row);
    g_assert_true(prof_lane_obtain_vacant_row(lane, row->kind, 0, (ProfInterval){9000, 9100}) !=
                  row);
    prof_lane_free(lane);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/history/gaps", test_every_event_is_kept_or_counted_in_a_gap);
    test_add("/history/limit", test_the_slowest_calls_outlast_the_history);
    test_add("/history/dense-row", test_a_dense_row_costs_its_pixels_and_hides_no_match);
    test_add("/history/commands", test_a_command_has_its_queue_its_wait_and_its_zone);
    test_add("/history/short-cut", test_the_short_cut_for_plain_zones_changes_nothing);
    test_add("/history/calls-not-kept",
             test_calls_with_no_room_to_be_kept_are_listed_from_the_events);
    test_add("/history/room-for-checkpoints",
             test_checkpoints_take_room_from_the_events_but_leave_them_half);
    test_add("/history/rounding-gives-a-brief-command-no-row-of-its-own",
             test_rounding_gives_a_brief_command_no_row_of_its_own);
    return g_test_run();
}
