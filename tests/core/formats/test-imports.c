/* Chrome traces and folded stacks, as other tools write them. */
#include "core/formats/import/event-sorter.h"
#include "core/history/history.h"
#include "support/cli.h"
#include "support/inspect.h"
#include "support/recording.h"

#include <unistd.h>
#include <zlib.h>

static GPtrArray *notices;

/* With ' for ". */
static void write_file(const char *path, const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    gzFile file = gzopen(path, g_str_has_suffix(path, ".gz") ? "w" : "wT");
    gzputs(file, json);
    g_assert_cmpint(gzclose(file), ==, Z_OK);
}

static ProfSnapshot *open_text(const char *path, const char *text, ProfHistory *history)
{
    g_autoptr(GError) error = NULL;
    write_file(path, text);
    g_ptr_array_set_size(notices, 0);
    ProfSnapshot *snapshot =
        prof_load_one(path, &(ProfLoadOptions){.history = history, .notices = notices}, &error);
    g_assert_no_error(error);
    assert_consistent(snapshot);
    return snapshot;
}

static void assert_trace(const char *text, const char *outline, const char *notice)
{
    g_autoptr(ProfSnapshot) snapshot = open_text("trace", text, NULL);
    assert_outline(snapshot->tracks, outline);
    g_assert_cmpuint(notices->len, ==, notice != NULL);
    if (notice)
        assert_contains(notices->pdata[0], notice);
}

#define CALL(name, ts, dur) \
    "{'ph':'X','pid':1,'tid':2,'name':'" name "','ts':" #ts ",'dur':" #dur "}"
#define EVENTS CALL("b", 11, 2) "," CALL("b", 14, 2) "," CALL("a", 10, 10)

static void test_every_form_of_a_file_gives_the_same(void)
{
    static const char *const forms[] = {
        "[" EVENTS "]",
        "[" EVENTS,
        "[\r\n" EVENTS ",\r\n",
        "[" EVENTS ",\n]\n",
        "\xEF\xBB\xBF {'other':{'traceEvents':[" CALL("no", 1, 1) "]},'traceEvents':[" EVENTS
                                                                  "],'more':[{'ph':'X'}]}",
        "[{'args':{'name':'x','ts':[1,{'dur':9}]},'dur':'1e1','ts':'10','tid':'2','pid':'1','name':"
        "'a','ph':'X'}," CALL("b", 14, 2) "," CALL("b", 11.0, 2.000) "]",
        "[{'ph':'E','pid':1,'tid':2,'ts':20},{'ph':'B','pid':1,'tid':2,'ts':10,'name':'a'}," CALL(
            "b", 11,
            2) ",{'ph':'B','pid':1,'tid':2,'ts':14,'name':'b'},{'ph':'E','pid':1,'tid':2,'ts':16}]",
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(forms); i++) {
        g_autoptr(ProfSnapshot) snapshot =
            open_text(i % 2 ? "t.json.gz" : "t.txt", forms[i / 2], NULL);
        assert_outline(snapshot->tracks, "thread(a:1(b:2))");
        g_assert_cmpuint((uint64_t)node_at(snapshot->tracks, "thread/a")->self, ==, 6000);
        g_assert_cmpuint(snapshot->runs->elapsed, ==, 10000);
        g_assert_cmpuint(notices->len, ==, 0);
    }
}

static void test_calls_nest_as_their_writer_meant(void)
{
    assert_trace("[" CALL("a", 0, 9) "," CALL("outer", 2, 5) "," CALL("inner", 2, 5),
                 "thread(a:1(outer:1(inner:1)))", NULL);
    assert_trace("[" EVENTS "," CALL("inner", 22, 5) "," CALL("outer", 22, 5),
                 "thread(a:1(b:2) outer:1(inner:1))", NULL);
    assert_trace("[" CALL("a", 0, 10) "," CALL("rounded", 5, 6) "," CALL("next", 10.5, 9),
                 "thread(a:1(rounded:1) next:1)", NULL);
    assert_trace("[" CALL("a", 0, 10) "," CALL("across", 5, 10) "," CALL("b", 6, 1),
                 "thread(a:1(across:1 b:1))", "shown as spans (1)");
    assert_trace("[{'ph':'B','pid':1,'tid':2,'ts':0,'name':'open'}," EVENTS,
                 "thread(open:0+(a:1(b:2)))", NULL);
    assert_trace("[{'ph':'X','pid':1,'tid':2,'ts':0,'name':'open'}," EVENTS,
                 "thread(open:0+(a:1(b:2)))", NULL);
    assert_trace("{'traceEvents':[" EVENTS ",{'ph':'X','na", "thread(a:1(b:2))", "cut short");
    assert_trace("[" EVENTS "," CALL("negative", 1, -1) ",{'ph':'X'}]", "thread(a:1(b:2))",
                 "left out (2)");
}

static void test_a_date_keeps_its_nanoseconds(void)
{
    g_autoptr(ProfSnapshot) snapshot = open_text(
        "t", "[" CALL("a", 1767000000123456.001, 0.003) "," CALL("a", 1767000000123456.009, 0.0015),
        NULL);
    g_assert_cmpuint((uint64_t)node_at(snapshot->tracks, "thread/a")->time, ==, 5);
    g_assert_cmpuint(snapshot->runs->elapsed, ==, 10);
}

static void test_spans_counters_devices_and_names(void)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfSnapshot) snapshot = open_text(
        "t",
        "[{'ph':'b','pid':1,'tid':1,'ts':0,'cat':'net','id':'0xa','name':'get'},"
        "{'ph':'b','pid':1,'tid':1,'ts':1,'cat':'net','id2':{'global':7},'name':'get'},"
        "{'ph':'e','pid':1,'tid':2,'ts':5,'cat':'net','id':'0xa','name':'get'},"
        "{'ph':'e','pid':2,'tid':2,'ts':9,'cat':'net','id2':{'global':7}},"
        "{'args':{'used':3,'free':'x'},'ph':'C','pid':1,'tid':1,'ts':2,'name':'heap'},"
        "{'ph':'C','pid':1,'tid':1,'ts':1,'name':'heap','args':{'used':8}},"
        "{'ph':'i','pid':1,'tid':1,'ts':3,'name':'a\\u0007\xFF'},"
        "{'ph':'X','pid':'GPU','tid':'stream 7','ts':3,'dur':4,'cat':'kernel','name':'gemm'},"
        "{'ph':'M','pid':1,'tid':1,'name':'thread_name','args':{'name':'io'}},"
        "{'ph':'M','pid':1,'name':'process_name','args':{'name':'server'}}]",
        history);
    assert_outline(snapshot->tracks, "io(get:2 heap: used:2 a\a\\xFF:1) device(gemm:1)");
    g_assert_cmpuint((uint64_t)node_at(snapshot->tracks, "io/get")->figures->total, ==, 13000);
    g_assert_cmpfloat(prof_node_values(node_at(snapshot->tracks, "io/heap: used"))->last, ==, 3);
    g_assert_cmpint(node_at(snapshot->tracks, "stream 7/gemm")->kind, ==, PROF_KIND_KERNEL);
    g_assert_cmpstr(snapshot->runs->program, ==, "server");
    g_assert_cmpstr(snapshot->runs->next->program, ==, "GPU");
    g_assert_cmpuint(history->event_count, ==, 6);
}

static void test_the_habits_of_pytorch_and_intels_layer(void)
{
    assert_trace("[{'ph':'X','pid':1,'tid':2,'ts':0,'dur':9,'cat':'Trace','name':'all'}," CALL(
                     "ProfilerStep#1", 1, 2) "," CALL("ProfilerStep#2", 4, 2),
                 "thread(all:1 ProfilerStep:2)", NULL);
    g_autoptr(ProfSnapshot) snapshot =
        open_text("t",
                  "[{'ph':'M','pid':1,'tid':2,'name':'thread_name','args':{'name':'IOQ 0x1'}},"
                  "{'ph':'M','pid':1,'name':'process_labels','args':{'labels':'GPU 0'}}," CALL(
                      "gemm", 1, 2) "," CALL("clEnqueueReadBuffer", 3, 2),
                  NULL);
    g_assert_cmpint(node_at(snapshot->tracks, "IOQ 0x1/gemm")->kind, ==, PROF_KIND_KERNEL);
    g_assert_cmpint(node_at(snapshot->tracks, "IOQ 0x1/clEnqueueReadBuffer")->kind, ==,
                    PROF_KIND_TRANSFER);
    g_assert_cmpstr(snapshot->runs->program, ==, "trace, GPU 0");
}

static void test_a_long_trace_keeps_to_the_historys_limit(void)
{
    g_autoptr(GString) text = g_string_new("[");
    for (int i = 0; i < 100000; i++)
        g_string_append_printf(text, "{'ph':'X','name':'a','ts':%d,'dur':%d},", 9 * i, i % 7);
    g_autoptr(ProfHistory) history = prof_history_new();
    prof_history_set_limit(history, 1 << 20);
    g_autoptr(ProfSnapshot) snapshot = open_text("t", text->str, history);
    const ProfFigures *calls = node_at(snapshot->tracks, "thread/a")->figures;
    g_assert_cmpuint(prof_bucket_list_sum(calls->buckets), ==, 100000);
    g_assert_cmpuint((uint64_t)calls->total, ==, 299995000);
    g_assert_cmpuint(history->bytes, <, 1200000);
    g_assert_cmpuint(history->event_count, >, 20000);
}

static gboolean check_order(const ProfTraceEvent *event, gpointer count,
                            GError **error G_GNUC_UNUSED)
{
    g_assert_cmpint(event->at, ==, *(int *)count / 2);
    g_assert_cmpint(event->ns, ==, 1 - (*(int *)count)++ % 2);
    return TRUE;
}

static void test_events_that_do_not_fit_are_sorted_in_a_file(void)
{
    const int all = 10000, stride = 7919;
    for (guint batch = 100; batch < 20000; batch *= 10) {
        g_autoptr(ProfEventSorter) sorter = prof_event_sorter_new(batch + (batch > 100));
        for (int i = 0, place = 0; i < all; i++, place = (place + stride) % all)
            g_assert_true(prof_event_sorter_add(
                sorter, &(ProfTraceEvent){.at = place / 2, .ns = place % 2}, NULL));
        int count = 0;
        g_assert_true(prof_event_sorter_drain(sorter, check_order, &count, NULL));
        g_assert_cmpint(count, ==, all);
    }
}

static void test_our_own_export_reads_back(void)
{
    g_ptr_array_unref(record_awkward_segments());
    g_auto(Result) saved = cli("report segments \"$G_TEST_SRCDIR/formats/v1-opencl.profseg\" -o "
                               "a.json -o a.csv -o a.folded");
    g_auto(Result) again = cli("report a.json -o b.prof"),
                   last = cli("report b.prof -o b.csv -o b.json");
    g_assert_cmpint(saved.status | again.status | last.status, ==, 0);
    g_autoptr(GPtrArray) before = csv_read("a.csv"), after = csv_read("b.csv");
    static const char *const kinds[] = {"zone", "span", "counter", "kernel", "transfer", "command"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_assert_cmpuint(csv_sum_of_counts(after, kinds[i]), ==,
                         csv_sum_of_counts(before, kinds[i]));
    g_auto(Result) diff = cli("diff a.json b.prof --fail-above 5"), stacks = cli("report a.folded");
    g_assert_cmpint(diff.status | stacks.status, ==, 0);
}

static void test_folded_stacks_are_sampled_functions(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        open_text("out.gz",
                  "# made by hand\n[unknown];f(int, char) 30\r\n\n[unknown] 10\nmain;g "
                  "0\n[unknown];f(int, char)\t60",
                  NULL);
    const ProfNode *outer = node_at(snapshot->tracks, "stacks/[unknown]");
    g_assert_cmpint(outer->kind, ==, PROF_KIND_FUNCTION);
    g_assert_cmpuint((uint64_t)outer->self, ==, 10000000);
    g_assert_cmpuint(outer->first_child->figures->count, ==, 90);
    g_assert_null(outer->next_sibling);
    assert_contains(notices->pdata[0], "a sample of 1 ms");
    g_auto(Result) findings = cli("findings out.gz"), saved = cli("report out.gz -o out.csv"),
                   again = cli("findings out.csv");
    assert_matches(findings.out, "“f\\(int, char\\)” .* 90% ");
    g_assert_cmpint(saved.status, ==, 0);
    g_assert_cmpstr(again.out, ==, findings.out);
    write_file("less.folded", "a 9000000\n");
    write_file("more.folded", "a 11000000\n");
    assert_refused("diff less.folded more.folded --metric sampled_time", 2, "have no unit");
}

static void test_what_cannot_be_read_is_named(void)
{
    g_autofree char *deep = g_strnfill(300, '['), *nested = g_strconcat("[{'args':", deep, NULL);
    const char *const cases[][3] = {
        {"perf.data", "PERFILE2h", "a recording of perf"},
        {"perf.txt", "app 123 456.789: 1 cycles:\n\tffff main\n", "the output of perf script"},
        {"a.json", "{'shared':{'frames':[]},'profiles':[]}", "a profile of speedscope"},
        {"a.json", "{'name':'x'}", "no Chrome trace"},
        {"a.json", "[]", "no trace event"},
        {"a.json", "[{'ph':'X',oops", "its JSON is wrong at byte 1"},
        {"a.json", nested, "nested more than 200 deep"},
        {"a.json.zst", "\x28\xB5\x2F\xFD", "not with gzip"},
        {"a.csv.gz", "name,count\na,1\n", "unpack it first"},
        {"a.folded", "a;b 1\na;c\n", "line 2: it does not end in a count"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("report ", cases[i][0], NULL);
        write_file(cases[i][0], cases[i][1]);
        assert_refused(arguments, 2, cases[i][2]);
    }
    write_file("huge.json", "[" EVENTS);
    g_assert_cmpint(truncate("huge.json", (off_t)9 << 30), ==, 0);
    assert_refused("report huge.json", 2, "larger than 8192 MiB");
    assert_refused("report .", 2, "has no .csv, .prof or .profseg files");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    notices = g_ptr_array_new_with_free_func(g_free);
    test_add("/imports/forms", test_every_form_of_a_file_gives_the_same);
    test_add("/imports/nesting", test_calls_nest_as_their_writer_meant);
    test_add("/imports/dates", test_a_date_keeps_its_nanoseconds);
    test_add("/imports/other-events", test_spans_counters_devices_and_names);
    test_add("/imports/writers", test_the_habits_of_pytorch_and_intels_layer);
    test_add("/imports/history-limit", test_a_long_trace_keeps_to_the_historys_limit);
    test_add("/imports/sorting", test_events_that_do_not_fit_are_sorted_in_a_file);
    test_add("/imports/own-export", test_our_own_export_reads_back);
    test_add("/imports/folded-stacks", test_folded_stacks_are_sampled_functions);
    test_add("/imports/refusals", test_what_cannot_be_read_is_named);
    return g_test_run();
}
