/* Sampled functions and threads' states in the trees and in the report. */
#include "snapshot/analysis/hot-functions.h"
#include "snapshot/analysis/query.h"
#include "snapshot/analysis/recursion.h"
#include "snapshot/read/read-waits.h"
#include "snapshot/read/sample-skew.h"
#include "snapshot/report/report.h"
#include "snapshot/text/name-forms.h"
#include "support/inspect.h"
#include "support/made-up-samples.h"

static void assert_figure(const ProfTree *tree, const char *path, ProfStatistic statistic,
                          const char *expected)
{
    ProfShortText text = prof_statistic_text(node_at(tree, path), statistic);
    g_assert_cmpstr(text.text, ==, expected);
}

static void test_samples_change_no_exact_figure(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(SERVER);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    assert_figure(tree, "worker", PROF_STAT_TOTAL, "1.00 s");
    assert_figure(tree, "worker/handle", PROF_STAT_SELF, "500 ms");
    assert_figure(tree, "worker/handle", PROF_STAT_SHARE, "100.0%");
    assert_figure(tree, "worker/handle/parse", PROF_STAT_SELF, "200 ms");
    assert_figure(tree, "worker/handle/parse/parse", PROF_STAT_TOTAL, "≈250 ms");

    ProfParsedPath path = {0};
    ProfStats stats;
    prof_parsed_path_parse(&path, "handle");
    g_assert_cmpint(prof_snapshot_query(snapshot, &path, "time", &stats), ==, 0);
    g_assert_cmpfloat(stats.self, ==, 500 * MS);
    prof_parsed_path_append(&path, "handle");
    g_assert_cmpint(prof_snapshot_query(snapshot, &path, "time", &stats), ==, -ENOENT);
    prof_parsed_path_clear(&path);
}

static void test_a_function_has_samples_and_no_calls(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(SERVER);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    const char *path = "worker/handle/handle";
    assert_figure(tree, path, PROF_STAT_SAMPLES, "480");
    assert_figure(tree, path, PROF_STAT_SELF, "≈20.0 ms");
    assert_figure(tree, path, PROF_STAT_SHARE, "≈48.0%");
    assert_figure(tree, path, PROF_STAT_CALLS, "");
    for (ProfStatistic each = PROF_STAT_MIN; each <= PROF_STAT_FIRST; each++)
        assert_figure(tree, path, each, "");
    assert_figure(tree, "worker/start", PROF_STAT_SHARE, "≈20.0%");
    assert_figure(tree, "helper", PROF_STAT_TOTAL, "≈100 ms");
    assert_figure(tree, "helper/start/crunch", PROF_STAT_SHARE, "≈75.0%");

    g_autoptr(ProfTree) by_name = prof_merge_by_name(tree, NULL);
    assert_figure(by_name, "all threads/malloc", PROF_STAT_SAMPLES, "250");
    assert_figure(by_name, "all threads", PROF_STAT_TOTAL, "1.00 s");
}

static void test_recursion_counts_each_sample_once(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        made_up_samples("main/~eval=100 main/~eval/~call=90 main/~eval/~call/~eval=80 "
                        "main/~eval/~call/~eval/~add=50 main/~(x)=9 main/~(x)/~f=8 "
                        "main/~(x)/~f/~(x)=7");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL),
                        folded = prof_recursion_fold(tree),
                        by_name = prof_merge_by_name(tree, NULL);
    assert_outline(folded, "main(eval:100(call:10 add:50) (x):9(f:8((x):7)))");
    assert_figure(folded, "main/eval", PROF_STAT_TOTAL, "≈100 ms");
    assert_figure(folded, "main/eval", PROF_STAT_SELF, "≈40.0 ms");
    assert_figure(by_name, "all threads/eval", PROF_STAT_SAMPLES, "100");
    assert_figure(by_name, "all threads/eval", PROF_STAT_TOTAL, "≈100 ms");
    g_autoptr(ProfTree) callers = invert_fully(tree, NULL);
    assert_figure(callers, "all threads/eval/call", PROF_STAT_SAMPLES, "80");
}

static void test_states_are_shares_of_a_zone(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        made_up_samples("main/a=100 main/a:running_time=40 main/a:blocked_time=60 main/a/a=60 "
                        "main/a/a:blocked_time=60 main/brief=1 main/brief:running_time=1");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL),
                        folded = prof_recursion_fold(tree),
                        by_name = prof_merge_by_name(tree, NULL);
    assert_figure(tree, "main/a/a", PROF_STAT_BLOCKED, "≈100%");
    assert_figure(folded, "main/a", PROF_STAT_BLOCKED, "≈60%");
    assert_figure(by_name, "all threads/a", PROF_STAT_RUNNING, "≈40%");
    assert_figure(tree, "main/brief", PROF_STAT_RUNNING, "");
}

static void test_hot_functions_keep_their_zones_apart(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(SERVER);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    ProfHotFunctions hot;
    g_assert_true(prof_hot_functions_rank(&hot, tree->top, NULL, NULL));
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < 4; i++)
        g_string_append_printf(list, "%s/%s:%d ", hot.all[i].zone ? hot.all[i].zone : "",
                               hot.all[i].function->name, (int)hot.all[i].samples);
    g_assert_cmpstr(list->str, ==, "handle/validate:450 /start:225 parse/malloc:200 /crunch:75 ");
    g_assert_cmpuint(hot.samples, ==, 1080);
    prof_hot_functions_clear(&hot);
}

/* With each run of spaces as one. */
static char *dup_report(const char *entries, ProfReportOptions options)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(entries);
    g_autofree char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    g_assert_cmpint(prof_report_write(out, snapshot, &options), ==, 0);
    fclose(out);
    g_autoptr(GRegex) spaces = g_regex_new(" +", 0, 0, NULL);
    return g_regex_replace_literal(spaces, text, -1, 0, " ", 0, NULL);
}

static void assert_has(const char *report, const char *part)
{
    if (!strstr(report, part))
        g_error("“%s” is not in:\n%s", part, report);
}

static void test_the_summary_names_functions_and_waits(void)
{
    g_autofree char *report = dup_report(SERVER, (ProfReportOptions){0});
    assert_has(report, "exited after 2.00 s; sampled by a CPU-time timer\n");
    assert_has(report, "from 1,080 samples\n self share samples name\n"
                       " ≈450 ms ≈41.7% 450 validate, in handle\n"
                       " ≈225 ms ≈20.8% 225 start, outside zones\n"
                       " ≈200 ms ≈18.5% 200 malloc, in parse\n");
    assert_has(report, "zones that mostly wait\n ≈285 ms ≈15.0 ms ≈100.0% logit is blocked\n\n");
    assert_has(report, " samples running runnable blocked ");
    assert_has(report, " 1 1.00 s 500 ms 100.0% - ≈68% ≈2% ≈30% ");
    g_assert_null(strstr(report, "a.c"));
}

static void test_a_run_with_no_zones_has_a_report(void)
{
    g_autofree char *report =
        dup_report("main/~main=100 main/~main/~a=20 main/~main/~b=70", (ProfReportOptions){0});
    assert_has(report, " ≈70.0 ms ≈70.0% 70 b\n");
    assert_has(report, "Thread main: shares are of ≈100 ms in samples\n"
                       " total self share samples name\n"
                       " ≈100 ms ≈10.0 ms ≈100.0% 100 main\n"
                       " ≈70.0 ms ≈70.0 ms ≈70.0% 70 b\n");
    g_assert_null(strstr(report, "zones"));
}

static void test_a_terminal_skips_wrappers_and_keeps_zones(void)
{
    g_autoptr(GString) entries = g_string_new("main/big=900 main/small=50"),
                       path = g_string_new("main/big");
    for (int depth = 0; depth < 200; depth++) {
        g_string_append_printf(path, "/~f%d", depth);
        g_string_append_printf(entries, " %s=900", path->str);
    }
    for (int leaf = 0; leaf < 9; leaf++)
        g_string_append_printf(entries, " %s/~leaf%d=100", path->str, leaf);
    g_autofree char *report =
        dup_report(entries->str, (ProfReportOptions){.width = 100, .height = 40});
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), <=, 41);
    assert_has(report, " … f199\n");
    assert_has(report, " small *\n");
    assert_has(report, "% of the samples; --all shows them");
}

static void test_long_template_arguments_are_abridged(void)
{
    static const char *const names[][2] = {
        {"std::__cxx11::list<std::pair<int, std::string> >::emplace<int>",
         "std::list<…>::emplace<int>"},
        {"operator<< <std::char_traits<char> >", "operator<< <…>"},
        {"Box<std::vector<double> >::operator>", "Box<…>::operator>"},
        {"a < b, which has no closing bracket", "a < b, which has no closing bracket"}};
    char buffer[PROF_NAME_FORM_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_assert_cmpstr(prof_name_abridge(names[i][0], buffer), ==, names[i][1]);
    g_autofree char *longest = g_strnfill(PROF_TEXT_SIZE - 1, 'x');
    g_assert_true(prof_name_abridge(longest, buffer) == longest);
}

static void add_wait(const ProfSnapshot *snapshot, const char *path, uint64_t ms)
{
    ProfSampleNode state = {PROF_SAMPLE_STATE, .key = PROF_THREAD_RUNNABLE, .ns = ms * MS};
    g_assert_true(prof_waits_add((ProfNode *)node_at(snapshot->tracks, path), &state));
}

static void test_estimated_states_divide_a_zones_time_or_are_left_out(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        made_up_samples("main/seen=400 main/seen/~f=150 main/escaped=400");
    add_wait(snapshot, "main/seen", 150);
    add_wait(snapshot, "main/escaped", 60);
    ProfSamplesHeader header = {.source = PROF_SAMPLED_BY_TIMER, .period = MS, .is_final = true};
    g_assert_true(prof_waits_add_up(snapshot->tracks->top->first_child, &header));
    const ProfFigures *running =
        prof_node_metric(node_at(snapshot->tracks, "main/seen"), PROF_METRIC_RUNNING_TIME);
    g_assert_cmpfloat_with_epsilon((double)running->total, 200 * MS, 1.5);
    g_assert_null(prof_node_metrics(node_at(snapshot->tracks, "main/escaped")));
}

static void test_a_zone_that_was_open_at_a_death_has_estimates(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples("main/last=0+ main/last/~f=150");
    snapshot->runs->state = PROF_RUN_DIED;
    add_wait(snapshot, "main/last", 50);
    ProfSamplesHeader header = {.source = PROF_SAMPLED_BY_PERF, .period = MS, .is_final = true};
    g_assert_true(prof_waits_add_up(snapshot->tracks->top->first_child, &header));
    assert_figure(snapshot->tracks, "main/last", PROF_STAT_RUNNING, "≈75%");
}

static void test_more_samples_than_time_are_a_loss(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(
        "main/a=100 main/a/~f=125 main/b=100 main/b/~f=300 main/c=2 main/c/~f=9 main/d=50");
    g_assert_true(prof_sample_skew_find(snapshot->runs, snapshot->tracks->top->first_child));
    g_assert_cmpuint(snapshot->runs->loss_count, ==, 1);
    g_assert_cmpstr(snapshot->runs->losses[0].name, ==, "b");
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_SAMPLE_SKEWED), ==, 200);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/functions/samples-change-no-exact-figure", test_samples_change_no_exact_figure);
    test_add("/functions/a-function-has-samples-and-no-calls",
             test_a_function_has_samples_and_no_calls);
    test_add("/functions/recursion-counts-each-sample-once",
             test_recursion_counts_each_sample_once);
    test_add("/functions/states-are-shares-of-a-zone", test_states_are_shares_of_a_zone);
    test_add("/functions/hot-functions-keep-their-zones-apart",
             test_hot_functions_keep_their_zones_apart);
    test_add("/functions/the-summary-names-functions-and-waits",
             test_the_summary_names_functions_and_waits);
    test_add("/functions/a-run-with-no-zones-has-a-report", test_a_run_with_no_zones_has_a_report);
    test_add("/functions/a-terminal-skips-wrappers-and-keeps-zones",
             test_a_terminal_skips_wrappers_and_keeps_zones);
    test_add("/functions/long-template-arguments", test_long_template_arguments_are_abridged);
    test_add("/functions/estimated-states",
             test_estimated_states_divide_a_zones_time_or_are_left_out);
    test_add("/functions/open-at-a-death", test_a_zone_that_was_open_at_a_death_has_estimates);
    test_add("/functions/skew", test_more_samples_than_time_are_a_loss);
    return g_test_run();
}
