/* Finding and reading source files, their samples by line, and the editor's command. */
#include "core/code/code-file.h"
#include "core/code/code-finder.h"
#include "core/code/editor.h"
#include "core/code/line-samples.h"
#include "core/code/location.h"
#include "core/code/outdated.h"
#include "support/program.h"

#include <glib/gstdio.h>
#include <sys/stat.h>
#include <utime.h>

#define SECONDS UINT64_C(1000000000)

static void write_file(const char *path, const char *text, gssize size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
    g_assert_true(g_file_set_contents_full(path, text, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void test_a_location_is_a_file_and_a_line(void)
{
    guint line = 0;
    g_autofree char *file = prof_location_parse("/a:b/c.c:12", &line);
    g_assert_cmpstr(file, ==, "/a:b/c.c");
    g_assert_cmpuint(line, ==, 12);
    static const char *const others[] = {NULL,   "",      "app+0x40", ":3",
                                         "a.c:", "a.c:0", "a.c:-1",   "a.c:99999999999"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_null(prof_location_parse(others[i], &line));
}

static void add_line(ProfSnapshot *snapshot, const char *thread, const char *file, const char *line,
                     uint64_t count)
{
    ProfTree *tree = snapshot->tracks;
    ProfNode *root = prof_tree_child(tree, tree->top, PROF_KIND_THREAD, thread);
    ProfNode *node = prof_tree_child(tree, prof_tree_child(tree, root, PROF_KIND_LINE, file),
                                     PROF_KIND_LINE, line);
    prof_node_edit_data(node)->figures =
        (ProfFigures){.count = count, .total = (ProfU128)count * 1000};
}

static ProfSnapshot *make_samples(void)
{
    ProfSnapshot *snapshot = prof_snapshot_new();
    add_line(snapshot, "one", "/p/src/main.c", "30", 2);
    add_line(snapshot, "one", "/p/src/main.c", "7", 5);
    add_line(snapshot, "two", "/p/src/main.c", "30", 4);
    add_line(snapshot, "two", "/p/src/main.c", "9", 5);
    add_line(snapshot, "two", "/p/src/domain.c", "7", 100);
    add_line(snapshot, "two", "/p/src/util.c", "1", 1);
    add_line(snapshot, "two", "/p/lib/util.c", "1", 8);
    return snapshot;
}

static void assert_samples(const ProfSnapshot *snapshot, const char *file, const char *expected)
{
    g_autoptr(ProfLineSamples) samples = prof_line_samples_new(snapshot, file);
    g_autoptr(GString) text = g_string_new(samples->is_ambiguous ? "?" : samples->file);
    for (guint line = 1; line < 50; line++) {
        const ProfLineSample *sample = prof_line_samples_find(samples, line);
        if (sample) {
            g_assert_cmpuint(sample->ns, ==, 1000 * sample->count);
            g_string_append_printf(text, " %u=%u", line, (guint)sample->count);
        }
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_samples_are_summed_over_threads_and_never_taken_from_a_namesake(void)
{
    g_autoptr(ProfSnapshot) snapshot = make_samples();
    assert_samples(snapshot, "/p/src/main.c", "/p/src/main.c 7=5 9=5 30=6");
    assert_samples(snapshot, "main.c", "/p/src/main.c 7=5 9=5 30=6");
    assert_samples(snapshot, ".././src/main.c", "/p/src/main.c 7=5 9=5 30=6");
    assert_samples(snapshot, "/src/main.c", "");
    assert_samples(snapshot, "util.c", "?");
    assert_samples(snapshot, "lib/util.c", "/p/lib/util.c 1=8");
}

static void test_hot_lines_come_in_order_of_their_time(void)
{
    g_autoptr(ProfSnapshot) snapshot = make_samples();
    g_autoptr(ProfLineSamples) samples = prof_line_samples_new(snapshot, "main.c");
    g_assert_cmpuint(samples->most_ns, ==, 6000);
    static const guint order[] = {0, 30, 7, 9, 30};
    for (size_t i = 1; i < G_N_ELEMENTS(order); i++)
        g_assert_cmpuint(prof_line_samples_next_hottest(samples, order[i - 1], 100), ==, order[i]);
    g_assert_cmpuint(prof_line_samples_next_hottest(samples, 0, 20), ==, 7);
}

static void assert_found(const char *name, const char *expected, gboolean expects_guess)
{
    g_autofree char *base = g_canonicalize_filename("project", NULL),
                    *chosen = g_canonicalize_filename("chosen", NULL);
    g_autofree char *wanted = expected ? g_canonicalize_filename(expected, NULL) : NULL;
    gboolean is_guess;
    g_autofree char *path = prof_code_find(name, (const char *[]){base, NULL}, chosen, &is_guess);
    g_assert_cmpstr(path, ==, wanted);
    g_assert_cmpint(is_guess, ==, expects_guess);
}

static void test_a_file_is_found_by_the_longest_ending_of_its_name(void)
{
    write_file("project/src/a.c", "", 0);
    write_file("chosen/src/b.c", "", 0);
    write_file("chosen/b.c", "", 0);
    assert_found("src/a.c", "project/src/a.c", FALSE);
    assert_found("../src/a.c", "project/src/a.c", FALSE);
    assert_found("src/b.c", "chosen/src/b.c", FALSE);
    assert_found("/no/such/place/src/b.c", "chosen/src/b.c", TRUE);
    assert_found("/no/such/place/src/a.c", NULL, FALSE);
}

static void test_lines_are_made_fit_to_show(void)
{
    g_autofree char *wide = g_strnfill(5000, 'x');
    g_autofree char *text = g_strconcat("a\tb\r\n\n\xE9\033c\n", wide, NULL);
    write_file("a.c", text, -1);
    g_autoptr(ProfCodeFile) file = prof_code_file_read("a.c", NULL);
    g_autofree char *cut = g_strdup_printf("%.*s…", PROF_MAX_CODE_COLUMNS, wide);
    g_assert_cmpstrv(file->lines, ((const char *[]){"a   b", "", "\uFFFD c", cut, NULL}));
}

static void assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(prof_code_file_read(path, &error));
    assert_contains(error->message, cause);
}

static void test_what_is_no_source_is_refused(void)
{
    g_assert_no_errno(mkfifo("pipe.c", 0600));
    assert_refused("pipe.c", "not a regular file");
    assert_refused(".", "not a regular file");
    assert_refused("missing.c", "No such file");
    write_file("binary.c", "a\0b", 3);
    assert_refused("binary.c", "not text");
    g_assert_no_errno(truncate("binary.c", PROF_MAX_CODE_BYTES + 1));
    assert_refused("binary.c", "larger than 4 MiB");
    g_autofree char *lines = g_strnfill(PROF_MAX_CODE_LINES + 1, '\n');
    write_file("long.c", lines, -1);
    assert_refused("long.c", "more than 100000 lines");
}

static void test_a_file_is_judged_by_the_run_and_by_a_program_that_names_it(void)
{
    /* The name lies across two of the pieces in which a program is read. */
    g_autofree char *filling = g_strnfill((1 << 20) - 3, 'x');
    g_autofree char *bytes = g_strconcat(filling, "main.c", NULL);
    write_file("bin/app", bytes, (gssize)strlen(bytes) + 1);
    g_assert_no_errno(g_utime("bin/app", &(struct utimbuf){100, 100}));
    ProfRun run = {
        .command = "bin/app --fast", .state = PROF_RUN_EXITED, .started_at = 200 * SECONDS};
    g_strlcpy(run.host, g_get_host_name(), sizeof run.host);
    g_autofree char *folder = g_get_current_dir(), *program = prof_run_find_program(&run, folder);

    g_assert_cmpint(prof_code_judge_age("/p/main.c", 50 * SECONDS, &run, program, NULL), ==,
                    PROF_CODE_SEEMS_CURRENT);
    g_assert_cmpint(prof_code_judge_age("/p/main.c", 150 * SECONDS, &run, program, NULL), ==,
                    PROF_CODE_NEWER_THAN_PROGRAM);
    g_assert_cmpint(prof_code_judge_age("/p/library.c", 150 * SECONDS, &run, program, NULL), ==,
                    PROF_CODE_SEEMS_CURRENT);
    g_assert_cmpint(prof_code_judge_age("/p/library.c", 250 * SECONDS, &run, NULL, NULL), ==,
                    PROF_CODE_NEWER_THAN_RUN);
    run.host[0] = '?';
    g_assert_null(prof_run_find_program(&run, folder));
    g_assert_cmpint(prof_code_judge_age("/p/main.c", 50 * SECONDS, &run, NULL, NULL), ==,
                    PROF_CODE_OF_OTHER_HOST);
}

static void test_a_file_name_stays_one_word_of_the_editors_command(void)
{
    const char *path = "/a b/$(x) '{line}'.c";
    g_auto(GStrv) placed = prof_editor_command("'my edit' -g {file}:{line}", path, 7, NULL);
    g_assert_cmpstrv(placed, ((const char *[]){"my edit", "-g", "/a b/$(x) '{line}'.c:7", NULL}));
    g_autofree char *known = prof_editor_dup_known_command("/opt/my tools/gedit");
    g_auto(GStrv) appended = prof_editor_command(known, path, 7, NULL);
    g_assert_cmpstrv(appended, ((const char *[]){"/opt/my tools/gedit", "+7", path, NULL}));
    g_assert_null(prof_editor_dup_known_command("flatpak"));
    static const char *const refused[] = {"sh -c 'vi {file}'", "{file}", "edit '", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(prof_editor_command(refused[i], path, 7, &error));
        g_assert_nonnull(error);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/code/a-location-is-a-file-and-a-line", test_a_location_is_a_file_and_a_line);
    test_add("/code/samples-are-summed-over-threads-and-never-taken-from-a-namesake",
             test_samples_are_summed_over_threads_and_never_taken_from_a_namesake);
    test_add("/code/hot-lines-come-in-order-of-their-time",
             test_hot_lines_come_in_order_of_their_time);
    test_add("/code/a-file-is-found-by-the-longest-ending-of-its-name",
             test_a_file_is_found_by_the_longest_ending_of_its_name);
    test_add("/code/lines-are-made-fit-to-show", test_lines_are_made_fit_to_show);
    test_add("/code/what-is-no-source-is-refused", test_what_is_no_source_is_refused);
    test_add("/code/a-file-is-judged-by-the-run-and-by-a-program-that-names-it",
             test_a_file_is_judged_by_the_run_and_by_a_program_that_names_it);
    test_add("/code/a-file-name-stays-one-word-of-the-editors-command",
             test_a_file_name_stays_one_word_of_the_editors_command);
    return g_test_run();
}
