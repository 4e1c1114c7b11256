/* Drives the real prof-viewer from outside, with key presses and clicks. */
#include "support/inspect.h"
#include "support/program.h"

#include <prof.h>
#include <pthread.h>
#include <signal.h>

#define THREADS 4
#define ZONES 50000000

static pthread_barrier_t half_way;

static void *end_zones(void *unused)
{
    prof_thread_name("worker");
    for (int half = 0; half < 2; half++) {
        for (int i = 0; i < ZONES / THREADS / 2 / 5; i++) {
            PROF_SCOPE("outer");
            for (int j = 0; j < 4; j++) {
                PROF_SCOPE("inner");
            }
        }
        pthread_barrier_wait(&half_way);
        pthread_barrier_wait(&half_way);
    }
    return unused;
}

SCENARIO(fifty_million)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&half_way, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, end_zones, NULL);
    for (int half = 0; half < 2; half++) {
        pthread_barrier_wait(&half_way);
        if (half == 0)
            checkpoint();
        pthread_barrier_wait(&half_way);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* Its first line of output, or NULL if it failed. */
G_GNUC_PRINTF(1, 2) static char *xdotool(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("xdotool ", words, NULL);
    g_autofree char *out = NULL, *errors = NULL;
    int status;
    g_assert_true(g_spawn_command_line_sync(command, &out, &errors, &status, NULL));
    return status == 0 ? g_strndup(out, strcspn(out, "\n")) : NULL;
}

static char *find_window(const char *title)
{
    return xdotool("search --onlyvisible --name '%s'", title);
}

static gboolean has_window(const char *title)
{
    g_autofree char *window = find_window(title);
    return window != NULL;
}

/* A window takes input only some time after it appears, so `input` is repeated until it works. */
static void send_until(const char *title, const char *input, const char *next_title)
{
    WAIT_UNTIL(has_window(title));
    g_autofree char *window = find_window(title);
    for (int attempt = 0; !has_window(next_title); attempt++) {
        g_assert_cmpint(attempt, <, 300);
        if (attempt % 30 == 3)
            g_free(xdotool("windowfocus %s %s", window, input));
        g_usleep(100000);
    }
}

static Program *start_viewer(const char *source)
{
    return program_start_command((const char *[]){g_getenv("TEST_VIEWER"), source, NULL}, NULL);
}

static GPtrArray *save_snapshot(const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    send_until("^test-viewer .* Prof Viewer", "key ctrl+s", "^Save Snapshot$");
    g_autofree char *dialog = find_window("^Save Snapshot$");
    for (int attempt = 0; !g_file_test(path, G_FILE_TEST_EXISTS); attempt++) {
        g_assert_cmpint(attempt, <, 300);
        if (attempt % 40 == 5) {
            g_free(xdotool("windowfocus %s sleep 0.2 key ctrl+a type '%s'", dialog, path));
            g_free(xdotool("sleep 0.7 key Return"));
        }
        g_usleep(100000);
    }
    return csv_read(path);
}

static void assert_exact_counts(const GPtrArray *rows)
{
    g_assert_cmpuint(rows->len, ==, 2 * (guint)THREADS);
    g_assert_cmpuint(csv_sum_of_counts(rows, "zone"), ==, 50000000);
    assert_cells(rows, "outer", "count=2500000 exact=1 track=worker state=exited");
    assert_cells(rows, "inner", "count=10000000 exact=1 path=outer/inner");
}

static Program *run_to_half_way(void)
{
    Program *program = program_start("fifty_million", "PROF_CSV=exit.csv");
    program_await_checkpoint(program);
    return program;
}

static GPtrArray *run_to_the_end(Program *program)
{
    program_continue(program);
    program_finish_quietly(program);
    GPtrArray *rows = csv_read("exit.csv");
    assert_exact_counts(rows);
    return rows;
}

static void quit(Program *viewer)
{
    /* Not until no window is found: a search also fails if a dialog closes during it. */
    for (int attempt = 0; g_subprocess_get_identifier(viewer->process); attempt++) {
        g_assert_cmpint(attempt, <, 200);
        g_usleep(100000);
        g_autofree char *window = find_window("Prof Viewer");
        if (window)
            g_free(xdotool("windowfocus %s sleep 0.2 key ctrl+q sleep 0.3", window));
    }
    program_finish_quietly(viewer);
}

static void test_counts_are_exact_with_no_viewer(void)
{
    g_autoptr(Program) program = run_to_half_way();
    g_autoptr(GPtrArray) rows = run_to_the_end(program);
    g_assert_cmpuint(csv_sum_of_counts(rows, "zone"), ==, ZONES);
}

static void test_a_viewer_attached_half_way_saves_the_exact_figures(void)
{
    g_autoptr(Program) program = run_to_half_way();
    g_autoptr(Program) viewer = start_viewer(NULL);
    send_until("^Prof Viewer$", "mousemove 640 155 click 1", "^test-viewer .* Prof Viewer");
    g_autoptr(GPtrArray) half = save_snapshot("half.csv");
    g_assert_cmpuint(csv_sum_of_counts(half, "zone"), ==, ZONES / 2);
    g_assert_cmpuint(half->len, ==, 2 * THREADS);
    assert_cells(half, "outer", "state=running");

    g_autoptr(GPtrArray) own = run_to_the_end(program);
    WAIT_UNTIL(has_window("Prof Viewer .Exited.$"));
    g_autoptr(GPtrArray) seen = save_snapshot("end.csv");
    assert_exact_counts(seen);
    static const char *const columns[] = {"total",  "self", "min",      "max",
                                          "stddev", "p99",  "histogram"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        g_assert_cmpstr(csv_cell(seen, "outer", columns[i]), ==,
                        csv_cell(own, "outer", columns[i]));
    quit(viewer);
}

static void test_a_frozen_viewer_holds_nothing_up(void)
{
    g_autoptr(Program) program = run_to_half_way();
    g_autoptr(Program) viewer = start_viewer("test-viewer");
    WAIT_UNTIL(has_window("^test-viewer .* Prof Viewer"));
    g_subprocess_send_signal(viewer->process, SIGSTOP);
    g_ptr_array_unref(run_to_the_end(program));

    g_subprocess_send_signal(viewer->process, SIGCONT);
    WAIT_UNTIL(has_window("Prof Viewer .Exited.$"));
    g_autoptr(GPtrArray) seen = save_snapshot("end.csv");
    assert_exact_counts(seen);
    quit(viewer);
}

static void test_a_launched_command_keeps_its_input_and_outputs(void)
{
    g_autoptr(Program) viewer = program_start_command(
        (const char *[]){g_getenv("TEST_VIEWER"), "--", "sh", "-c",
                         "[ -t 1 ] || echo out; read line; echo errors >&2; echo \"$1\"; exec yes",
                         "sh", "--version", NULL},
        NULL);
    g_autofree char *first = g_data_input_stream_read_line(viewer->output, NULL, NULL, NULL);
    g_assert_cmpstr(first, ==, "out");
    program_continue(viewer);
    g_autofree char *second = g_data_input_stream_read_line(viewer->output, NULL, NULL, NULL);
    g_assert_cmpstr(second, ==, "--version");
    WAIT_UNTIL(has_window("^sh .* Prof Viewer$"));

    /* By now the output that nobody reads has filled its pipe. */
    g_subprocess_send_signal(viewer->process, SIGTERM);
    g_autofree char *errors = program_finish(viewer);
    g_assert_cmpstr(errors, ==, "errors\n");
    g_autoptr(GDir) left = g_dir_open("segments", 0, NULL);
    g_assert_null(g_dir_read_name(left));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/viewer/counts-are-exact-with-no-viewer", test_counts_are_exact_with_no_viewer);
    test_add("/viewer/a-viewer-attached-half-way-saves-the-exact-figures",
             test_a_viewer_attached_half_way_saves_the_exact_figures);
    test_add("/viewer/a-frozen-viewer-holds-nothing-up", test_a_frozen_viewer_holds_nothing_up);
    test_add("/viewer/a-launched-command-keeps-its-input-and-outputs",
             test_a_launched_command_keeps_its_input_and_outputs);
    return g_test_run();
}
