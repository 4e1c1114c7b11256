/* The function and line that enqueued each command, in the totals. */
#include "core/symbols/line-finder.h"
#include "support/cli.h"
#include "support/inspect.h"
#include "support/mock.h"

#include <prof-opencl.h>
#include <sys/wait.h>

#define ON "PROF_CALL_SITES=1"
#define MAX_STACKS 8192

/* Not as a function's last act, which would leave the stack before the call. */
#define LAUNCH(mock, event)                                                                    \
    g_assert_cmpint(clEnqueueNDRangeKernel((mock)->queue, (cl_kernel)(mock)->context, 1, NULL, \
                                           (size_t[]){1}, NULL, 0, NULL, event),               \
                    ==, CL_SUCCESS)

/* "file:line" for the line of a file in this folder that ends with that comment. */
static char *dup_marked_line(const char *file, const char *comment)
{
    g_autofree char *path = g_build_filename(g_getenv("G_TEST_SRCDIR"), "opencl", file, NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint line = 0;
    while (lines[line] && !g_str_has_suffix(lines[line], comment))
        line++;
    g_assert_nonnull(lines[line]);
    return g_strdup_printf("%s:%u", file, line + 1);
}

/* Returns (nullable) the site, of the last track that has it. */
static const ProfNode *find_site(const ProfSnapshot *snapshot, const char *command,
                                 const char *file, const char *comment)
{
    g_autofree char *line = dup_marked_line(file, comment);
    const ProfNode *found = NULL;
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node))
        if (node->kind == PROF_KIND_SITE && node->figures->count > 0 &&
            g_str_equal(node->parent->name, command) &&
            g_str_has_suffix(prof_node_fields(node).location, line))
            found = node;
    return found;
}

static void assert_site(const ProfSnapshot *snapshot, const char *command, const char *comment,
                        const char *function, uint64_t count, uint64_t total)
{
    const ProfNode *site = find_site(snapshot, command, "test-call-sites.c", comment);
    g_assert_nonnull(site);
    g_assert_cmpstr(prof_node_fields(site).description, ==, function);
    g_assert_cmpuint(site->figures->count, ==, count);
    g_assert_cmpuint((uint64_t)site->figures->total, ==, total);
}

static guint count_sites(const ProfSnapshot *snapshot)
{
    guint count = 0;
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node))
        count += node->kind == PROF_KIND_SITE && node->figures->count > 0;
    return count;
}

G_NO_INLINE static void predict(const Mock *mock, cl_event *event)
{
    mock->control->duration_ns = 100;
    LAUNCH(mock, event); /* in predict */
}

G_ALWAYS_INLINE static inline void correct(const Mock *mock)
{
    mock->control->duration_ns = 30;
    LAUNCH(mock, NULL); /* in correct */
}

/* As programs that open the loader themselves have. */
G_NO_INLINE static void my_clEnqueueNDRangeKernel(const Mock *mock)
{
    LAUNCH(mock, NULL);
}

SCENARIO(steps)
{
    Mock mock = mock_open();
    predict(&mock, NULL);
    correct(&mock);
    predict(&mock, NULL);
    correct(&mock);
    predict(&mock, NULL);
    mock.control->duration_ns = 7;
    my_clEnqueueNDRangeKernel(&mock); /* first wrapped */
    my_clEnqueueNDRangeKernel(&mock); /* second wrapped */
    clFinish(mock.queue);
}

static void assert_steps(const ProfSnapshot *snapshot)
{
    assert_site(snapshot, "step", "/* in predict */", "predict", 3, 300);
    assert_site(snapshot, "step", "/* in correct */", "correct", 2, 60);
    assert_site(snapshot, "step", "/* first wrapped */", "steps_scenario", 1, 7);
    assert_site(snapshot, "step", "/* second wrapped */", "steps_scenario", 1, 7);
    g_assert_cmpuint(count_sites(snapshot), ==, 4);
}

static void test_each_line_has_its_own_figures(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("steps", ON);
    assert_steps(snapshot);
    assert_losses(snapshot, "");
}

static void test_there_are_none_unless_asked_for(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("steps", NULL);
    g_assert_cmpuint(count_sites(snapshot), ==, 0);
    g_autofree char *report = dup_as("tree", snapshot);
    assert_contains(report, "step");
    g_assert_null(strstr(report, "Call sites"));

    g_autofree char *settings = with_layer("PROF_CALL_SITES=perhaps");
    g_autoptr(Program) program = program_start("steps", settings);
    program_finish_with_one_line(program, "PROF_CALL_SITES");
}

static void test_reports_and_csv_have_them(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("steps", ON);
    g_autofree char *csv = dup_as("csv", snapshot);
    g_assert_true(g_file_set_contents("out.csv", csv, -1, NULL));
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    const ProfNode *site = find_site(snapshot, "step", "test-call-sites.c", "/* in predict */");
    assert_series(rows, "site", site->name, "site_time",
                  "count=3 total=300 self= description=predict");
    g_assert_cmpuint(csv_sum_of_counts(rows, "kernel"), ==, 7);

    g_autoptr(ProfSnapshot) loaded = prof_load_one("out.csv", NULL, NULL);
    assert_steps(loaded);
    g_autofree char *report = dup_as("tree", loaded);
    g_autofree char *line = dup_marked_line("test-call-sites.c", "/* in predict */");
    g_autofree char *first = g_strdup_printf(
        "enqueued by\n +3 +300 ns +80.2 %% +100 ns +step +predict \\(%s\\)\n +2 ", line);
    assert_matches(report, first);
}

SCENARIO(renamed)
{
    Mock mock = mock_open();
    cl_event events[3];
    predict(&mock, &events[0]);
    clFinish(mock.queue);
    g_assert_cmpint(prof_save_csv("early.csv"), ==, 0);
    prof_cl_event(events[0], NULL);
    g_assert_cmpint(prof_save_csv("early.csv"), ==, 0);
    prof_reset();
    for (int i = 0; i < 3; i++)
        predict(&mock, &events[i]);
    clFinish(mock.queue);
    /* Saving records them under their default name. */
    g_assert_cmpint(prof_save_csv("early.csv"), ==, 0);
    prof_cl_event(events[1], "guess");
}

static void test_a_late_name_moves_the_site_too(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("renamed", ON);
    assert_site(snapshot, "step", "/* in predict */", "predict", 2, 200);
    assert_site(snapshot, "guess", "/* in predict */", "predict", 1, 100);
}

static void test_the_programs_own_files_have_addresses(void)
{
    prof_snapshot_free(record_with_layer("steps", ON " PROF_CSV=own.csv"));
    g_autofree char *csv = NULL;
    g_assert_true(g_file_get_contents("own.csv", &csv, NULL, NULL));
    assert_matches(csv, "^/.*/test-call-sites\\+0x[0-9a-f]+,site,site_time,ns,3,300,");
}

SCENARIO(forks)
{
    Mock mock = mock_open();
    /* One stack for both processes. */
    for (volatile int round = 0; round < 2; round++) {
        predict(&mock, NULL);
        clFinish(mock.queue);
        if (round == 0 && fork() != 0) {
            wait(NULL);
            return;
        }
    }
}

static void test_a_forked_child_has_its_own(void)
{
    g_autofree char *settings = with_layer(ON " PROF_KEEP=1");
    g_autoptr(Program) program = program_start("forks", settings);
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = read_all_runs();
    g_assert_cmpuint(count_sites(snapshot), ==, 2);
    g_autoptr(ProfTree) tallies = prof_merge_tallies(snapshot);
    assert_site(&(ProfSnapshot){.tracks = tallies}, "step", "/* in predict */", "predict", 2, 200);
}

/* Each of the ten calls gives another stack. */
G_NO_INLINE static void branch(const Mock *mock, int depth)
{
    if (depth == 0) {
        predict(mock, NULL);
    } else {
#define TWICE(statement) statement statement
        TWICE(TWICE(TWICE(branch(mock, depth - 1);)))
        TWICE(branch(mock, depth - 1);)
    }
    __asm__ volatile("");
}

SCENARIO(many_stacks)
{
    Mock mock = mock_open();
    branch(&mock, 4);
    clFinish(mock.queue);
}

static void test_stacks_past_the_limit_are_other(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("many_stacks", ON);
    assert_site(snapshot, "step", "/* in predict */", "predict", MAX_STACKS, 100UL * MAX_STACKS);
    const ProfNode *site = find_site(snapshot, "step", "test-call-sites.c", "/* in predict */");
    g_assert_cmpstr(site->next_sibling->name, ==, PROF_OTHER);
    g_assert_cmpuint(site->next_sibling->figures->count, ==, 10000 - MAX_STACKS);
}

/* A sanitized layer needs its runtime to come first in the program. */
#ifdef __SANITIZE_ADDRESS__
#define RUNTIME "-Wl,--no-as-needed -lasan"
#else
#define RUNTIME ""
#endif

static ProfSnapshot *record_wrappers(const char *compiler)
{
    g_autofree char *build =
        g_strdup_printf("%s " RUNTIME " '%s/opencl/enqueuers.cc' -lOpenCL -o enqueuers", compiler,
                        g_getenv("G_TEST_SRCDIR"));
    int status;
    g_assert_true(g_spawn_command_line_sync(build, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    g_auto(Result) result = cli_with("OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd",
                                     "run --with call-sites -o out.prof -- ./enqueuers");
    g_assert_cmpint(result.status, ==, 0);
    return prof_load_one("out.prof", NULL, NULL);
}

static void test_cxx_wrappers_are_skipped_inlined_or_not(void)
{
    static const char *const compilers[] = {"g++ -g -O0", "g++ -g -O2", "clang++ -g -O2"};
    static const struct {
        const char *command, *comment, *function;
        uint64_t count;
    } sites[] = {
        {"bump", "// functor", "^plate::Solver::step$", 4},
        {"bump", "// lambda", "operator\\(\\)$", 1},
        {"clEnqueueReadBuffer", "// template", "^plate::Solver::fetch<int>$", 1},
        {"clEnqueueFillBuffer", "// static", "^clear$", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(ProfSnapshot) snapshot = record_wrappers(compilers[i]);
        for (size_t j = 0; j < G_N_ELEMENTS(sites); j++) {
            const ProfNode *site =
                find_site(snapshot, sites[j].command, "enqueuers.cc", sites[j].comment);
            g_assert_nonnull(site);
            assert_matches(prof_node_fields(site).description, sites[j].function);
            g_assert_cmpuint(site->figures->count, ==, sites[j].count);
        }
    }
}

static void test_without_dwarf_a_site_is_a_symbol_and_an_address(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_wrappers("g++ -O0 -Wl,--build-id=none");
    g_autofree char *report = dup_as("tree", snapshot);
    assert_matches(report, "^ +4 .* bump +plate::Solver::step \\(enqueuers\\+0x[0-9a-f]+\\)$");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    prof_line_finder_install();
    test_add("/call-sites/each-line-has-its-own-figures", test_each_line_has_its_own_figures);
    test_add("/call-sites/there-are-none-unless-asked-for", test_there_are_none_unless_asked_for);
    test_add("/call-sites/reports-and-csv-have-them", test_reports_and_csv_have_them);
    test_add("/call-sites/a-late-name-moves-the-site-too", test_a_late_name_moves_the_site_too);
    test_add("/call-sites/the-programs-own-files-have-addresses",
             test_the_programs_own_files_have_addresses);
    test_add("/call-sites/a-forked-child-has-its-own", test_a_forked_child_has_its_own);
    test_add("/call-sites/stacks-past-the-limit-are-other", test_stacks_past_the_limit_are_other);
    test_add("/call-sites/cxx-wrappers-are-skipped-inlined-or-not",
             test_cxx_wrappers_are_skipped_inlined_or_not);
    test_add("/call-sites/without-dwarf-a-site-is-a-symbol-and-an-address",
             test_without_dwarf_a_site_is_a_symbol_and_an_address);
    return g_test_run();
}
