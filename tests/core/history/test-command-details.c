/* What each command's event says, and the plot of memory: live, in files and through a link. */
#include "core/formats/export.h"
#include "core/session/session.h"
#include "core/source/remote-source.h"
#include "core/symbols/line-finder.h"
#include "core/view/command-text.h"
#include "record/plugin/tallies.h"
#include "support/far-end.h"
#include "support/inspect.h"
#include "support/json.h"
#include "support/mock.h"

#define EVENTS 13

static void map_and_unmap(const Mock *mock, cl_map_flags flags, size_t size)
{
    cl_mem buffer = (cl_mem)mock->context;
    void *pointer =
        clEnqueueMapBuffer(mock->queue, buffer, CL_TRUE, flags, 0, size, 0, NULL, NULL, NULL);
    clEnqueueUnmapMemObject(mock->queue, buffer, pointer, 0, NULL, NULL);
    clFinish(mock->queue);
}

SCENARIO(commands)
{
    Mock mock = mock_open();
    cl_mem buffer = (cl_mem)mock.context;
    mock.control->duration_ns = 1000;
    clEnqueueWriteBuffer(mock.queue, buffer, CL_TRUE, 0, 5000000000, "", 0, NULL, NULL);
    clEnqueueReadBuffer(mock.queue, buffer, CL_TRUE, 0, 2000, &(char){0}, 0, NULL, NULL);
    clEnqueueCopyBuffer(mock.queue, buffer, buffer, 0, 0, 3000, 0, NULL, NULL);
    map_and_unmap(&mock, CL_MAP_READ, 400);
    map_and_unmap(&mock, CL_MAP_WRITE_INVALIDATE_REGION, 500);
    clEnqueueMigrateMemObjects(mock.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL);
    clFinish(mock.queue);
    mock.queue = clCreateCommandQueue(mock.context, mock.devices[0], 0, NULL);
    mock_launch(&mock, 64, NULL);
    clFinish(mock.queue);

    ProfDeviceTrack *idle = prof_private_add_device("Spare \"GPU\"");
    prof_private_count_memory(idle, PROF_MEMORY_ALLOCATED, 100);
    prof_private_count_memory(idle, PROF_MEMORY_ALLOCATED, 6000000000);
    prof_private_count_memory(idle, PROF_MEMORY_RELEASED, 100);
    prof_private_count_memory(idle, PROF_MEMORY_FREED, 100);
    prof_private_count_memory(idle, PROF_MEMORY_RELEASED | PROF_MEMORY_FREED, 6000000000);
    checkpoint();
}

static Program *start(void)
{
    g_autofree char *settings = with_layer("PROF_CALL_SITES=1");
    Program *program = program_start("commands", settings);
    program_await_checkpoint(program);
    return program;
}

static uint64_t count_events(ProfHistory *history)
{
    PROF_LOCK_HISTORY(history);
    uint64_t count = 0;
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        for (guint j = 0; lane->kind == PROF_KIND_DEVICE && j < lane->rows->len; j++)
            for (ProfCursor at = {.row = lane->rows->pdata[j]}; prof_cursor_event(&at);
                 prof_cursor_next(&at))
                count++;
    }
    return count;
}

static void describe_row(GString *text, ProfHistory *history, const ProfRow *row)
{
    ProfCall call = {.row = row, .end = -PROF_MAX_TIMESTAMP};
    while (prof_calls_find_adjacent(history, &call, 1, &call)) {
        g_autofree char *command = prof_text_of_command(&call, NULL);
        g_autofree char *site = prof_text_of_site(&call, FALSE);
        if (prof_row_is_memory(row))
            g_string_append_printf(text, "%s: %.0f\n", row->lane->label, call.amount);
        else
            g_string_append_printf(text, "%s, %s\n", command, site);
    }
}

static void assert_history(ProfHistory *history)
{
    WAIT_UNTIL(count_events(history) == EVENTS);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        for (guint j = 0; lane->kind == PROF_KIND_DEVICE && j < lane->rows->len; j++)
            describe_row(text, history, lane->rows->pdata[j]);
    }
#define HERE(function) " · Queue 1, " function " \\(test-command-details.c:\\d+\\)$"
    assert_matches(text->str, "^5.00 GB to the device · 5000000 GB/s" HERE("commands_scenario"));
    assert_matches(text->str, "^2.00 kB to the host · 2.00 GB/s" HERE("commands_scenario"));
    assert_matches(text->str, "^3.00 kB within the device · 3.00 GB/s" HERE("commands_scenario"));
    assert_matches(text->str, "^400 B to the host · [^·]*" HERE("map_and_unmap"));
    assert_matches(text->str, "^400 B · [^·]*" HERE("map_and_unmap"));
    assert_matches(text->str, "^500 B · [^·]*" HERE("map_and_unmap"));
    assert_matches(text->str, "^500 B to the device · [^·]*" HERE("map_and_unmap"));
    assert_matches(text->str, "^1.00 kB to the host · [^·]*" HERE("commands_scenario"));
    assert_matches(text->str, "^step global=64 local=auto build=[0-9a-f]{8} · Queue 2, ");
    assert_contains(text->str, "Spare \"GPU\": 100\nSpare \"GPU\": 6000000100\n"
                               "Spare \"GPU\": 6000000000\nSpare \"GPU\": 0\n");
}

static void test_a_live_history_has_them(void)
{
    g_autoptr(Program) program = start();
    g_autofree char *path = program_dup_segment_path(program);
    g_autoptr(ProfSession) session = prof_session_attach(path, NULL);
    assert_history(prof_session_get_history(session));
}

static void save(const Program *program, const char *file)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autofree char *path = program_dup_segment_path(program);
    g_autoptr(ProfSnapshot) snapshot =
        prof_load_one(path, &(ProfLoadOptions){.history = history}, NULL);
    g_assert_true(prof_export_save(&(ProfExport){.snapshot = snapshot, .history = history},
                                   prof_format_for_path(file, NULL, NULL), file, NULL));
}

static void test_a_prof_file_has_them(void)
{
    g_autoptr(Program) program = start();
    save(program, "out.prof");
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfSnapshot) snapshot =
        prof_load_one("out.prof", &(ProfLoadOptions){.history = history}, NULL);
    g_assert_nonnull(snapshot);
    assert_history(history);
}

static guint count_programs(ProfLink *link)
{
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    return programs->len;
}

static void test_a_link_has_them(void)
{
    g_autoptr(Program) program = start();
    g_autoptr(ProfLink) link = far_end_connect();
    WAIT_UNTIL(count_programs(link) == 1);
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    g_autofree char *pid = g_strdup_printf("%d", program->pid);
    g_autoptr(ProfSession) session = prof_session_new(
        prof_remote_source_new(link, &prof_lookup_find_program(programs, pid, NULL)->run));
    assert_history(prof_session_get_history(session));
}

static char *dup_trace(const Program *program)
{
    save(program, "out.json");
    char *trace;
    g_assert_true(g_file_get_contents("out.json", &trace, NULL, NULL));
    g_autoptr(Json) parsed = json_parse(trace);
    g_assert_nonnull(parsed);
    return trace;
}

static void test_a_trace_has_them(void)
{
    g_autoptr(Program) program = start();
    g_autofree char *trace = dup_trace(program);
    assert_matches(trace, "\"name\":\"clEnqueueWriteBuffer\",\"args\":{\"queue\":1,"
                          "\"bytes\":5000000000,\"direction\":\"to_device\","
                          "\"function\":\"commands_scenario\","
                          "\"location\":\"/.*/test-command-details.c:\\d+\"}}");
    assert_contains(trace, "\"name\":\"step\",\"args\":{\"queue\":2,\"variant\":\"step global=64 ");
    assert_contains(trace,
                    "\"name\":\"Spare \\\"GPU\\\", memory\",\"args\":{\"bytes\":6000000100}}");
}

static void add_kernel(ProfDeviceTrack *device)
{
    ProfCommandRecord command = {.track = device,
                                 .kind = PROF_KIND_KERNEL,
                                 .name = prof_private_name("step"),
                                 .begin = prof_private_now(),
                                 .values = {1, 0, PROF_NO_VALUE}};
    g_assert_true(prof_private_note_zone(&command.zone));
    prof_private_add_command(&command, false);
}

SCENARIO(overruns)
{
    g_assert_true(prof_private_start());
    ProfDeviceTrack *churning = prof_private_add_device("churning"),
                    *steady = prof_private_add_device("steady"),
                    *unused = prof_private_add_device("unused");
    prof_private_count_memory(steady, PROF_MEMORY_ALLOCATED, 4096);
    for (int i = 0; i < 1000; i++) {
        prof_private_count_memory(churning, PROF_MEMORY_ALLOCATED, 1);
        prof_private_count_memory(unused, PROF_MEMORY_ALLOCATED, 1);
        add_kernel(churning);
        add_kernel(steady);
    }
    checkpoint();
}

static uint64_t number_after(const char *text, const char *key)
{
    assert_contains(text, key);
    return g_ascii_strtoull(strstr(text, key) + strlen(key), NULL, 10);
}

static void test_only_calls_count_as_missed_and_the_plot_outlasts_the_ring(void)
{
    g_autoptr(Program) program = program_start("overruns", "PROF_RING=4K");
    program_await_checkpoint(program);
    g_autofree char *trace = dup_trace(program);
    uint64_t missed = number_after(trace, "\"missed_events\":");
    g_assert_cmpuint(missed, >, 1800);
    g_assert_cmpuint(number_after(trace, "\"events\":") + missed, ==, 2000);
    uint64_t in_gaps = 0;
    for (const char *gap = trace; (gap = strstr(gap, "events missed")); gap++)
        in_gaps += number_after(gap, "\"count\":");
    g_assert_cmpuint(in_gaps, ==, missed);
    assert_contains(trace, "\"steady, memory\",\"args\":{\"bytes\":4096}");
    assert_contains(trace, "\"unused, memory\",\"args\":{\"bytes\":1000}");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    prof_line_finder_install();
    test_add("/command-details/a-live-history-has-them", test_a_live_history_has_them);
    test_add("/command-details/a-prof-file-has-them", test_a_prof_file_has_them);
    test_add("/command-details/a-link-has-them", test_a_link_has_them);
    test_add("/command-details/a-trace-has-them", test_a_trace_has_them);
    test_add("/command-details/only-calls-count-as-missed-and-the-plot-outlasts-the-ring",
             test_only_calls_count_as_missed_and_the_plot_outlasts_the_ring);
    return g_test_run();
}
