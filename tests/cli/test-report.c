/* The text report: its summary, its options, and how it fits a terminal. */
#include "support/cli.h"
#include "support/inspect.h"

#include <prof.h>

#define HEADER                                                                                   \
    "run_id,program,state,elapsed,overhead_inside,overhead_around,track,kind,metric,path,count," \
    "total"
#define RUN "1,app,exited,10000000000,10,20,"
#define MS "000000"

/* `rows` are "track,kind,metric,path,count,total". */
static void save(const char *const *rows)
{
    g_autoptr(GString) text = g_string_new(HEADER "\n");
    for (; *rows; rows++)
        g_string_append_printf(text, RUN "%s\n", *rows);
    g_assert_true(g_file_set_contents("in.csv", text->str, -1, NULL));
}

static void save_small(void)
{
    save((const char *[]){
        "main,zone,time,load,1,1000" MS, "main,zone,time,frame,10,7000" MS,
        "main,zone,time,frame/draw,500,1950" MS, "main,zone,time,frame/solve,10,5000" MS,
        "main,zone,time,frame/solve/step,20,4000" MS, "worker,zone,time,job,1,1000" MS,
        "worker #2,zone,time,job,3,3000" MS, NULL});
}

static char *report(const char *options)
{
    g_autofree char *arguments = g_strconcat("report in.csv ", options, NULL);
    g_auto(Result) result = cli(arguments);
    g_assert_cmpstr(result.status ? result.errors : "", ==, "");
    return g_steal_pointer(&result.out);
}

/* The names of the first table, each after a dot for each level, and then its last line. */
static void assert_rows(const char *options, const char *expected)
{
    g_autofree char *text = report(options);
    g_auto(GStrv) lines = g_strsplit(strstr(text, "shares are of"), "\n", -1);
    glong start = g_utf8_pointer_to_offset(lines[1], strstr(lines[1], "   name")) + 3;
    g_autoptr(GString) found = g_string_new(NULL);
    for (GStrv line = lines + 2; *line && **line; line++) {
        if (strstr(*line, " more, ")) {
            g_string_append_printf(found, "%.*s", (int)strcspn(*line + 2, ";"), *line + 2);
            continue;
        }
        const char *name = g_utf8_offset_to_pointer(*line, start);
        for (; *name == ' '; name += 2)
            g_string_append_c(found, '.');
        g_string_append_printf(found, "%.*s ", (int)strcspn(name, " "), name);
    }
    g_assert_cmpstr(g_strchomp(found->str), ==, expected);
}

static void test_the_summary_accounts_for_the_wall_time(void)
{
    save_small();
    g_autofree char *text = report("");
    assert_matches(
        text,
        "\\Aapp: exited after 10.0 s\n\nNo findings: .*\n\n +in zones +of wall +outside +thread\n"
        " +8.00 s +80.0% +2.00 s +main\n +4.00 s +20.0% +16.0 s +worker .2 threads together.\n\n"
        "Most self time, of 12.0 s in zones\n.*\n +4.00 s +33.3% +20 +step\n +4.00 s +33.3% +4 "
        "+job\n"
        " +1.95 s +16.2% +500 +draw\n");
}

static void test_options_choose_and_order_the_rows(void)
{
    save_small();
    assert_rows("", "load frame .draw .solve ..step");
    assert_rows("--top 2", "frame .solve 3 more, 86.9 %");
    assert_rows("--depth 1", "load frame 3 more, 86.9 %");
    assert_rows("--min-share 30", "frame .solve ..step 2 more, 36.9 %");
    assert_rows("--sort total", "frame .solve ..step .draw load");
    assert_rows("--sort name", "frame .draw .solve ..step load");
    assert_rows("--sort calls --top 1", "frame .draw 3 more, 75.0 %");
    assert_rows("--only step --only 'lo*'", "load frame .solve ..step 1 more, 24.4 %");
    assert_rows("-f table --sort self --top 3", "job step draw 3 more, 17.1 %");
    assert_rows("-f table --only 'frame/s*'", "solve step 4 more, 58.3 %");
    g_autofree char *apart = report("--threads-apart"), *flat = report("--threads-apart -f table");
    assert_contains(apart, "Thread worker #2: shares are of 3.00 s");
    assert_contains(flat, "Thread worker #2: shares are of 3.00 s");
}

static void test_bad_options_are_named(void)
{
    save_small();
    assert_refused("report in.csv --top 0", 2, "--top needs a whole number from 1 up, not “0”");
    assert_refused("report in.csv --min-share 1,5", 2, "such as 0.5, not “1,5”");
    assert_refused("report in.csv --sort size", 2, "--sort has no figure “size”");
    assert_refused("report in.csv --only nothing", 2, "matches --only “nothing”");
    assert_refused("report in.csv --metric cycles", 2, "Nothing has the metric “cycles”");
    assert_refused("report in.csv --only nothing -o out.txt", 2, "matches --only “nothing”");
    assert_refused("report in.csv --sort cpu", 2, "needs a run with PROF_INSTRUMENTS=cpu_time");
    assert_refused("report in.csv --top 3 -o out.csv", 2, "are for the formats tree and table");
    assert_refused("run --depth x -- echo ran", 2, "--depth needs");
}

static void test_recursion_folds_and_instruments_are_columns(void)
{
    save((const char *[]){"main,zone,time,fib,1,900" MS, "main,zone,time,fib/fib,2,800" MS,
                          "main,zone,time,fib/fib/fib,4,700" MS,
                          "main,zone,time,fib/fib/fib/add,4,100" MS, "main,zone,faults,fib,1,77",
                          "main,zone,faults,fib/fib,2,55", "main,zone,faults,fib/fib/fib,4,33",
                          "main,zone,faults,fib/fib/fib/add,4,11", "main,zone,switches,fib,1,0",
                          NULL});
    assert_rows("", "fib .add");
    assert_rows("--no-fold", "fib .fib ..fib ...add");
    assert_rows("--only fib/fib/fib/add", "fib .add");
    assert_rows("--only fib/add -f table", "add 1 more, 88.9 %");
    assert_refused("report in.csv --only fib/add --no-fold", 2, "matches --only “fib/add”");
    g_autofree char *chosen = report("--only fib/add");
    assert_matches(chosen, "Most self time.*\n.*\n +100 ms .* add\n");
    g_autofree char *text = report(""), *faults = report("--metric faults");
    assert_matches(
        text,
        " faults +name .*\n +7 +900 ms +800 ms .* 77 +fib .recursive, depth 3.\n.* 11 +add \\*$");
    g_assert_null(strstr(text, "switches"));
    assert_matches(faults, "main, faults: shares are of 77 in zones\n.*\n +7 +77 +66 ");
}

static GStrv report_on_terminal(unsigned short columns, const char *option)
{
    g_autofree char *arguments = g_strconcat("report in.csv ", option, NULL);
    return cli_on_terminal(columns, arguments);
}

static unsigned width_of(const char *line)
{
    unsigned width = 0;
    for (; *line; line = g_utf8_next_char(line))
        width += 1 + g_unichar_iswide(g_utf8_get_char(line));
    return width;
}

/* Fails unless it fits. */
static char *fit_on_terminal(unsigned short columns, const char *option)
{
    g_auto(GStrv) lines = report_on_terminal(columns, option);
    g_assert_cmpuint(g_strv_length(lines), <=, 110);
    for (GStrv line = lines; *line; line++)
        if (width_of(*line) > columns)
            g_error("“%s” is wider than %u columns", *line, columns);
    return g_strjoinv("\n", lines);
}

static void test_a_terminal_gets_what_matters_and_a_pipe_gets_all(void)
{
    g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
    g_autofree char *middle = g_strnfill(300, 'T');
    g_autofree char *hot = g_strdup_printf("main,zone,time,main/Solver<%s>::run,5,9000" MS, middle);
    g_strv_builder_add(rows, "main,zone,time,main,1,10000" MS);
    for (int i = 0; i < 2000; i++) {
        g_autofree char *row = g_strdup_printf("main,zone,time,main/cold%d,1,100000", i);
        g_strv_builder_add(rows, row);
    }
    g_strv_builder_add(rows, hot);
    g_auto(GStrv) all = g_strv_builder_end(rows);
    save((const char *const *)all);
    g_autofree char *fitted = fit_on_terminal(80, NULL), *piped = report("");
    assert_matches(fitted,
                   "90.0% .* Solver<T+…T+>::run \\*\n +2,000 more, 2.0 %; --all shows them$");
    assert_contains(piped, middle);
    assert_contains(piped, " cold1999 *\n");
    g_auto(GStrv) whole = report_on_terminal(80, "--all");
    g_auto(GStrv) many = report_on_terminal(80, "--top=300");
    g_assert_cmpuint(g_strv_length(whole), >, 2002);
    g_assert_cmpuint(g_strv_length(many), >, 300);
}

static void add_random_rows(GStrvBuilder *rows, const char *start, int time, int *left,
                            GRand *random)
{
    static const char *const names[] = {"f", "名前が長い関数名前が長い関数名前が長い関数",
                                        "a\033[2Jb",
                                        "std::vector<std::pair<int; long>>::_M_realloc_insert"};
    for (int i = 0; *left > 0 && time > 1 && (i == 0 || g_rand_int_range(random, 0, 4) > 0); i++) {
        int part = g_rand_int_range(random, time / 2, time);
        g_autofree char *path =
            g_strdup_printf("%s%s%d", start, names[g_rand_int_range(random, 0, 4)], --*left);
        g_autofree char *row =
            g_strdup_printf("%s,%d,%d", path, g_rand_int_range(random, 1, G_MAXINT), part);
        g_autofree char *inside = g_strconcat(path, "/", NULL);
        g_strv_builder_add(rows, row);
        add_random_rows(rows, inside, part, left, random);
        time -= part;
    }
}

static void test_any_tree_fits_any_terminal(void)
{
    for (guint32 seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
        for (int thread = seed % 3 ? 2 : 60; thread > 0; thread--) {
            g_autofree char *start = g_strdup_printf("thread %d,zone,time,", thread);
            add_random_rows(rows, start, G_MAXINT, &(int){g_rand_int_range(random, 1, 200)},
                            random);
        }
        g_auto(GStrv) all = g_strv_builder_end(rows);
        save((const char *const *)all);
        g_autofree char *text =
            fit_on_terminal((unsigned short)(56 + 6 * seed), seed % 4 ? NULL : "--format=table");
        g_assert_null(strchr(text, '\033'));
    }
}

static void test_shared_build_options_are_said_once(void)
{
#define VARIANT(kernel, build, options) \
    "gpu,kernel,time," kernel ",1,5," kernel " build=" build ",local_memory=0 options=" options "\n"
    g_assert_true(
        g_file_set_contents("in.csv",
                            "track,kind,metric,path,count,total,variant,description\n" VARIANT(
                                "blur", "1", "-I /opt -D RADIUS=3 -D TILE=8")
                                VARIANT("blur", "2", "-I /opt -D RADIUS=3 -D TILE=16")
                                    VARIANT("sum", "3", "-D N=1 -I /opt"),
                            -1, NULL));
    g_autofree char *text = report("");
    assert_matches(
        text, "built with -I /opt\n.*\n.* blur .* options=-D RADIUS=3\n"
              ".* TILE=8 \\[fastest\\] build=1 local_memory=0\n.* TILE=16 build=2 local_memory=0\n"
              ".* sum .*\n.* build=3 local_memory=0 options=-D N=1$");
}

static void test_a_deep_choice_shows_among_many_tables(void)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (int thread = 0; thread < 40; thread++)
        for (int depth = 1; depth <= 6; depth++)
            g_ptr_array_add(rows, g_strdup_printf("thread %d,zone,time,%.*s,1,%d" MS, thread,
                                                  2 * depth - 1, "a/b/c/d/e/f", 100 + 6 - depth));
    save((const char *const *)rows->pdata);
    g_autofree char *only = fit_on_terminal(80, "--only=f"),
                    *sorted = fit_on_terminal(80, "--sort=self");
    assert_contains(only, " f *\n");
    assert_contains(sorted, " f *\n");
}

static void test_marks_stay_whole_on_a_narrow_terminal(void)
{
    g_assert_true(
        g_file_set_contents("in.csv",
                            "track,kind,metric,path,count,total,exact\n"
                            "T,zone,time,evaluate_expression,1,900,0\n"
                            "T,zone,time,evaluate_expression/evaluate_expression,2,800,0\n",
                            -1, NULL));
    for (unsigned short columns = 40; columns <= 110; columns += 2) {
        g_autofree char *text = fit_on_terminal(columns, NULL);
        assert_matches(strstr(text, "shares are"),
                       " eval\\S+ion( \\[not exact\\])? \\[(…|(recursive, )?depth 2)\\]\n");
    }
}

static void test_names_in_options_need_no_locale(void)
{
    save((const char *[]){"main,zone,time,größe,1,900", "main,zone,wärme,größe,1,77", NULL});
    g_auto(Result) result = cli_with("LC_ALL=C", "report in.csv --only größe --metric wärme");
    assert_matches(result.out, " 77 .* größe ");
}

/* Half of 600 long paths get slower, and half faster. */
static void save_two_long_runs(void)
{
    g_autofree char *parameters = g_strnfill(600, '|');
    for (int side = 0; side < 2; side++) {
        g_autoptr(GString) text = g_string_new("track,kind,metric,path,count,total,max,stddev\n");
        for (int i = 0; i < 600; i++) {
            int total = (side == i % 2 ? 2 : 1) * (100000 + 100 * i);
            g_string_append_printf(text, "T,zone,time,solve<%s>::step%d,100,%d,%d,1\n", parameters,
                                   i, total, total / 100 + 1);
        }
        g_assert_true(g_file_set_contents(side ? "new.csv" : "base.csv", text->str, -1, NULL));
    }
}

static void test_markdown_fits_a_comment(void)
{
    save_two_long_runs();
    g_auto(Result) result =
        cli("diff base.csv new.csv -f markdown --stat mean --stat total --stat max");
    assert_contains(result.out, "::step599</code> |");
    g_assert_cmpuint(strlen(result.out), <, 65536);
}

static void test_a_diff_fits_a_terminal(void)
{
    save_two_long_runs();
    g_auto(GStrv) lines = cli_on_terminal(80, "diff base.csv new.csv");
    g_assert_cmpuint(g_strv_length(lines), <=, 100);
    for (GStrv line = lines; *line; line++)
        g_assert_cmpuint(width_of(*line), <=, 80);
    g_autofree char *text = g_strjoinv("\n", lines);
    assert_matches(text,
                   "Slower\n.* mean +change +noise +calls +total +path\n.* solve<.*….*::step599\n");
    assert_matches(text, "\n  \\d+ more; --all shows them\n\nFaster\n");
    save((const char *[]){"main,zone,time,the outer zone/the middle zone/a\\/b/inner,1,900", NULL});
    g_assert_no_errno(rename("in.csv", "old.csv"));
    save((const char *[]){"main,zone,time,the outer zone/the middle zone/a\\/b/inner,9,900", NULL});
    g_auto(GStrv) nested = cli_on_terminal(72, "diff old.csv in.csv");
    g_autofree char *inner = g_strjoinv("\n", nested);
    assert_contains(inner, "   …/a\\/b/inner\n");
    g_auto(GStrv) whole = cli_on_terminal(80, "diff base.csv new.csv --all");
    g_assert_cmpuint(g_strv_length(whole), >, 600);
}

SCENARIO(two_zones)
{
    PROF_SCOPE("outer");
    PROF_SCOPE("inner");
}

static void test_run_takes_the_options_and_saves_every_row(void)
{
    g_auto(Result) result = cli("run --depth 1 -o out.csv -- \"$0\" --scenario two_zones");
    assert_matches(result.errors, " outer .*\n +1 more, ");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "zone"), ==, 2);
    g_auto(Result) missed = cli("run --only absent -- \"$0\" --scenario two_zones");
    assert_contains(missed.errors, "matches --only “absent”");
    g_assert_cmpint(missed.status, ==, 0);
}

static void test_watch_takes_a_depth(void)
{
    g_autoptr(Program) program = program_start("two_zones", "PROF_KEEP=1");
    program_finish_quietly(program);
    g_auto(Result) result = cli("report --watch --depth 1 test-report");
    assert_matches(result.out, " outer .*\n +1 more, ");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/report/summary", test_the_summary_accounts_for_the_wall_time);
    test_add("/report/options", test_options_choose_and_order_the_rows);
    test_add("/report/bad-options", test_bad_options_are_named);
    test_add("/report/recursion-and-instruments", test_recursion_folds_and_instruments_are_columns);
    test_add("/report/terminal-and-pipe", test_a_terminal_gets_what_matters_and_a_pipe_gets_all);
    test_add("/report/random-trees-fit", test_any_tree_fits_any_terminal);
    test_add("/report/build-options", test_shared_build_options_are_said_once);
    test_add("/report/deep-choice", test_a_deep_choice_shows_among_many_tables);
    test_add("/report/whole-marks", test_marks_stay_whole_on_a_narrow_terminal);
    test_add("/report/c-locale", test_names_in_options_need_no_locale);
    test_add("/report/markdown-fits", test_markdown_fits_a_comment);
    test_add("/report/diff-fits", test_a_diff_fits_a_terminal);
    test_add("/report/run", test_run_takes_the_options_and_saves_every_row);
    test_add("/report/watch", test_watch_takes_a_depth);
    return g_test_run();
}
