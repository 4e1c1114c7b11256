#include "snapshot/read/ring-reader.h"
#include "support/inspect.h"
#include "support/program.h"

#include <prof.h>

#define RACE_EVENTS 3000000
#define LONG_NS (UINT64_C(1) << 33)

/* Event n lasts n ns. Every seventh is made long, and so takes two slots. */
static uint64_t duration_of(uint64_t number)
{
    return number % 7 ? number : number + LONG_NS;
}

static void write_events(uint64_t from, uint64_t to)
{
    for (uint64_t number = from; number < to; number++)
        prof_record("event", duration_of(number));
}

SCENARIO(in_steps)
{
    write_events(0, 100);
    checkpoint();
    write_events(100, 50000);
    checkpoint();
}

SCENARIO(race)
{
    write_events(0, 1);
    checkpoint();
    write_events(1, RACE_EVENTS);
}

typedef struct {
    ProfSegmentView view;
    ProfRingReader reader;
    uint64_t next, skipped;
} Listener;

static void listen_to(Listener *listener, Program *program)
{
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    *listener = (Listener){0};
    g_assert_true(prof_segment_open(&listener->view, path, NULL));
}

/* Whatever arrives must be whole and in order. */
static void catch_up(Listener *listener)
{
    const ProfSegTrack *track = prof_segment_view_next_track(&listener->view, NULL, NULL);
    do {
        ProfRingCopy copy;
        prof_ring_read(&listener->reader, &listener->view, track, &copy);
        for (ProfEvent event; prof_ring_next_event(&copy, &event);) {
            uint64_t number = event.ns % LONG_NS;
            g_assert_cmpuint(event.ns, ==, duration_of(number));
            g_assert_cmpuint(number, >=, listener->next);
            listener->skipped += number - listener->next;
            listener->next = number + 1;
        }
    } while (!listener->reader.caught_up);
}

static uint64_t count_missed_in_steps(const char *settings)
{
    g_autoptr(Program) program = program_start("in_steps", settings);
    Listener listener;
    listen_to(&listener, program);
    catch_up(&listener);
    g_assert_cmpuint(listener.reader.delivered, ==, 100);
    program_continue(program);
    program_await_checkpoint(program);
    catch_up(&listener);
    prof_segment_view_close(&listener.view);

    g_assert_cmpuint(listener.next, ==, 50000);
    g_assert_cmpuint(listener.reader.missed, ==, listener.skipped);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    assert_outline(snapshot->tracks, "main(event:50000)");
    return listener.reader.missed;
}

static void test_a_ring_grows_without_losing_events(void)
{
    g_assert_cmpuint(count_missed_in_steps(NULL), ==, 0);
}

static void test_an_overrun_reader_knows_how_many_it_missed(void)
{
    g_assert_cmpuint(count_missed_in_steps("PROF_RING=4K"), >, 50000 - 100 - 256);
}

static void test_rings_keep_to_a_quarter_of_the_cap(void)
{
    g_assert_cmpuint(count_missed_in_steps("PROF_MEMORY=256K"), >, 50000 - 100 - 4096);
}

static void test_no_event_is_torn_while_the_writer_laps_the_reader(void)
{
    g_autoptr(Program) program = program_start("race", "PROF_RING=4K");
    Listener listener;
    listen_to(&listener, program);
    program_continue(program);
    for (unsigned round = 0; listener.next < RACE_EVENTS; round++) {
        catch_up(&listener);
        if (round % 64 == 0)
            g_usleep(round % 50);
    }
    prof_segment_view_close(&listener.view);
    g_assert_cmpuint(listener.reader.missed, ==, listener.skipped);
    g_assert_cmpuint(listener.reader.delivered + listener.reader.missed, ==, RACE_EVENTS);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/ring/a-ring-grows-without-losing-events", test_a_ring_grows_without_losing_events);
    test_add("/ring/an-overrun-reader-knows-how-many-it-missed",
             test_an_overrun_reader_knows_how_many_it_missed);
    test_add("/ring/rings-keep-to-a-quarter-of-the-cap", test_rings_keep_to_a_quarter_of_the_cap);
    test_add("/ring/no-event-is-torn-while-the-writer-laps-the-reader",
             test_no_event_is_torn_while_the_writer_laps_the_reader);
    return g_test_run();
}
