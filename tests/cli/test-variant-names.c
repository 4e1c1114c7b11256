/* How variants and builds from a saved file are named, found and matched. */
#include "core/view/view-nodes.h"
#include "snapshot/analysis/variant-labels.h"
#include "support/cli.h"
#include "support/inspect.h"
#include "support/made-up-model.h"

#define HEADER "run_id,track,kind,metric,path,count,total,variant,description\n"
#define KERNEL "1,gpu,kernel,time,"

static void save(const char *text)
{
    g_assert_true(g_file_set_contents("in.csv", text, -1, NULL));
}

/* 96 builds that differ in their source. WGS=256 WPT=2 VW=4 is the fastest. */
static void save_tuner(void)
{
    g_autoptr(GString) text = g_string_new(HEADER);
    for (int i = 0; i < 96; i++) {
        int wgs = 64 << i / 16, wpt = 1 << i / 4 % 4, vw = 1 << i % 4;
        g_string_append_printf(text,
                               KERNEL
                               "axpy,10,%d,axpy global=%d local=%d build=%08x,\"local_memory=0 "
                               "defines=WGS:%d,WPT:%d,VW:%d,PRECISION:32 options=-cl-std=CL1.1\"\n",
                               wgs == 256 && wpt == 2 && vw == 4 ? 1000 : 9000000 + i,
                               4194304 / wpt / vw, wgs, i, wgs, wpt, vw);
    }
    for (int i = 0; i < 50; i++)
        g_string_append_printf(text, KERNEL "other%d,1,9000000,,\n", i);
    save(text->str);
}

static char *on_terminal(const char *arguments)
{
    g_auto(GStrv) lines = cli_on_terminal(80, arguments);
    for (GStrv line = lines; *line; line++)
        g_assert_cmpint(g_utf8_strlen(*line, -1), <=, 80);
    return g_strjoinv("\n", lines);
}

static void test_a_tuners_fastest_is_read_off_a_terminal(void)
{
    save_tuner();
    g_auto(Result) saved = cli("report in.csv -o in.prof");
    g_assert_cmpint(saved.status, ==, 0);
    const char *commands[] = {"report in.csv", "report in.prof", "report in.csv --sort mean"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *text = on_terminal(commands[i]);
        assert_matches(text, "\\A(.*\n){0,24}Fastest of 96 variants of axpy, mean 100 ns: "
                             "WGS=256 WPT=2 VW=4$");
        assert_matches(text, " 100 ns .* WGS=256 WPT=2 VW=4 \\[fastest\\]");
        assert_contains(text, "--all shows them");
    }
    g_auto(Result) sorted = cli("report in.csv --sort mean");
    assert_matches(sorted.out, " axpy .*\n.* WGS=2048 WPT=8 VW=8 (.*\n){95}.* WGS=256 WPT=2 VW=4 ");
}

static void test_only_finds_words_of_a_label(void)
{
    save_tuner();
    const char *commands[] = {"report in.csv --only 'WGS=128 * VW=8'",
                              "report in.csv -f table --only 'WGS=128 * VW=8'"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(Result) result = cli(commands[i]);
        assert_matches(result.out, " axpy .*\n(.* WGS=128 WPT=\\d VW=8 .*\n){4} +142 more");
    }
    assert_refused("report in.csv --only WGS=12", 2, "matches --only “WGS=12”");
}

static ProfViewModel *load_model(const char *rows, ProfViewModel *baseline,
                                 ProfViewNodes *view_nodes)
{
    g_autofree char *text = g_strconcat(HEADER, rows, NULL);
    save(text);
    g_autoptr(ProfTimedSnapshot) timed =
        prof_timed_snapshot_new(prof_load_one("in.csv", NULL, NULL), (ProfInterval){0});
    return model_of(timed, baseline, view_nodes);
}

#define VARIANT(path, global, build, fields)                                                   \
    KERNEL path ",1,5,k global=" global " local=auto build=" build ",\"local_memory=0 " fields \
                "\"\n"

static void assert_labels(const char *rows, const char *expected)
{
    g_autoptr(ProfViewModel) model = load_model(rows, NULL, NULL);
    g_autoptr(GString) labels = g_string_new(NULL);
    for (const ProfNode *node = model->by_path->top; (node = prof_node_next(node));)
        if (node->kind == PROF_KIND_VARIANT)
            g_string_append_printf(labels, "%s|", prof_variant_label(node));
    g_assert_cmpstr(labels->str, ==, expected);
}

static void test_a_label_has_only_what_it_needs(void)
{
    assert_labels(VARIANT("k", "8", "a", "options=-DN=1"), "global=8 local=auto|");
    assert_labels(VARIANT("x/k", "8", "a", "options=-w -DN=1")
                      VARIANT("y/k", "9", "b", "options=-D N=2 -w"),
                  "N=1|N=2|");
    assert_labels(VARIANT("k", "8", "a", "options=") VARIANT("k", "8", "b", "options=-cl-fast")
                      VARIANT("k", "9", "b", "options=-cl-fast"),
                  "global=8 local=auto|-cl-fast global=8 local=auto|-cl-fast global=9 local=auto|");
    assert_labels(VARIANT("k", "8", "a", "options=") VARIANT("k", "8", "b", "options="),
                  "global=8 local=auto build=a|global=8 local=auto build=b|");
    assert_labels(VARIANT("k", "8", "a", "defines=N:1,T:long%20int,C:a?b:c options=")
                      VARIANT("k", "8", "b", "defines=T:%ZZ%2 options=-DN=1") KERNEL
                  "k,1,5,(other),\n",
                  "T=long int C=a?b:c|T=%ZZ%2|(other)|");
}

static gboolean is_found(ProfViewNodes *view_nodes, ProfSearch *search, const char *text)
{
    prof_search_set(search, text);
    prof_view_nodes_search(view_nodes, search);
    return prof_view_node_leads_to_match(view_nodes->by_path->children->pdata[0], search);
}

static void test_search_follows_labels_as_variants_come(void)
{
#define FIRST VARIANT("k", "8", "a", "defines=WGS:64,SHARED:1 options=")
    ProfViewNodes *view_nodes = prof_view_nodes_new();
    ProfSearch search = {0};
    G_GNUC_UNUSED g_autoptr(ProfViewModel) alone = load_model(FIRST, NULL, view_nodes);
    g_assert_false(is_found(view_nodes, &search, "wgs=64"));
    G_GNUC_UNUSED g_autoptr(ProfViewModel) both = load_model(
        FIRST VARIANT("k", "8", "b", "defines=SHARED:1 options=-DWGS=32"), NULL, view_nodes);
    g_assert_true(is_found(view_nodes, &search, "wgs=64"));
    g_assert_true(is_found(view_nodes, &search, "-DWGS=32"));
    g_assert_false(is_found(view_nodes, &search, "shared"));
    prof_search_set(&search, NULL);
    prof_view_nodes_free(view_nodes);
}

/* For each new variant, the last letter of its baseline's build, or a dash. */
static void assert_matched(const char *old_rows, const char *rows, const char *expected)
{
    g_autoptr(ProfViewModel) old = load_model(old_rows, NULL, NULL);
    g_autoptr(ProfViewModel) model = load_model(rows, old, NULL);
    g_autoptr(GString) builds = g_string_new(NULL);
    PROF_FOR_EACH_CHILD (variant, node_at(model->by_path, "gpu/k")) {
        const char *name = prof_node_baseline(variant) ? prof_node_baseline(variant)->name : "-";
        g_string_append(builds, name + strlen(name) - 1);
    }
    g_assert_cmpstr(builds->str, ==, expected);
}

static void test_an_unknown_binary_matches_where_there_is_no_doubt(void)
{
    const char *old = VARIANT("k", "8", "a", "options=-DN=1")
        VARIANT("k", "8", "b", "options=-DN=2") VARIANT("k", "9", "c", "options=-DN=3");
    assert_matched(old,
                   VARIANT("k", "8", "x", "from=binary options=-DN=2")
                       VARIANT("k", "8", "y", "from=binary options=")
                           VARIANT("k", "9", "z", "from=binary options="),
                   "b-c");
    assert_matched(old, VARIANT("k", "9", "x", "options=-DN=3"), "-");
}

static void test_failed_and_repeated_builds_come_first(void)
{
#define BUILD(run, name, figures, description) \
    run ",main,build,build_time,gpu/" name "," figures ",,\"" description "\"\n"
    g_autoptr(GString) text = g_string_new(HEADER);
    for (int i = 0; i < 200; i++)
        g_string_append_printf(text, BUILD("1", "%08x", "1,9000", "kernels=k options=-DN=%d"), i,
                               i);
    g_string_append(text, BUILD("1", "again", "5,500", "kernels=a,b options=")
                              BUILD("1", "bad failed", "1,7", "options=-DX\n1\n2\n3\n4")
                                  BUILD("1", "ranks", "1,10", "kernels=c options=")
                                      BUILD("2", "ranks", "1,10", "kernels=c options="));
    g_string_append(text, "1,worker,build,build_time,gpu/again,1,100,,\n");
    save(text->str);
    g_autofree char *shown = on_terminal("report in.csv");
    assert_contains(shown, "\nOf 209 builds, 1 failed and 5 repeated an earlier one, for 500 ns;");
    assert_matches(shown,
                   "^Builds: 209 in 1.80 ms; --all lists them\n.*\n +1 +7 ns +bad failed with X\n"
                   "  \\| 1\n  \\| 2\n  \\| 3\n +6 +600 ns +again: a, b\n\\z");
    g_auto(Result) piped = cli("report in.csv");
    assert_matches(piped.out,
                   "  \\| 4\n(.*\n){200}.* 000000c7: k with N=199\n +2 +20 ns +ranks: c$");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/variant-names/a-tuners-fastest-is-read-off-a-terminal",
             test_a_tuners_fastest_is_read_off_a_terminal);
    test_add("/variant-names/only-finds-words-of-a-label", test_only_finds_words_of_a_label);
    test_add("/variant-names/a-label-has-only-what-it-needs", test_a_label_has_only_what_it_needs);
    test_add("/variant-names/search-follows-labels-as-variants-come",
             test_search_follows_labels_as_variants_come);
    test_add("/variant-names/an-unknown-binary-matches-where-there-is-no-doubt",
             test_an_unknown_binary_matches_where_there_is_no_doubt);
    test_add("/variant-names/failed-and-repeated-builds-come-first",
             test_failed_and_repeated_builds_come_first);
    return g_test_run();
}
