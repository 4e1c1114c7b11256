/* A program's instrument stays one, whichever of libprof's own metrics has its name. */
#include "prof.h"
#include "support/cli.h"
#include "support/inspect.h"

static uint64_t read_total(void *total)
{
    return *(uint64_t *)total;
}

SCENARIO(has_instrument)
{
    uint64_t total = 0;
    g_assert_cmpint(prof_instrument_add(g_getenv("METRIC"), "B", read_total, &total), ==, 0);
    PROF_SCOPE("outer");
    total += 10;
    void *volatile block = malloc(7000);
    free(block);
    PROF_SCOPE("inner");
    total += 300;
}

/* Leaves the run in out.csv and out.prof. */
static Result run_with_instrument(const char *metric, const char *features)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *arguments =
        g_strdup_printf("run --with %s -o out.csv -o out.prof -- env METRIC=%s '%s' --scenario "
                        "has_instrument >/dev/null",
                        features, metric, self);
    return cli(arguments);
}

static void assert_is_instrument(const char *metric)
{
    static const char *const files[] = {"out.csv", "out.prof"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *arguments = g_strdup_printf("report --metric %s %s", metric, files[i]);
        g_auto(Result) result = cli(arguments);
        assert_matches(result.out, "^ +1 +310 B +10 B .* outer ");
        g_assert_null(strstr(result.out, "outer on main"));
    }
}

static void test_an_instrument_keeps_its_name(void)
{
    static const char *const names[] = {"allocated", "device_allocated", "uploaded", "lock_wait",
                                        "running_time"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(Result) result = run_with_instrument(names[i], "samples");
        g_assert_cmpint(result.status, ==, 0);
        assert_is_instrument(names[i]);
    }
}

static void test_an_instrument_hides_the_built_in_metric(void)
{
    g_auto(Result) both = run_with_instrument("allocated", "allocations");
    assert_contains(both.errors, "instrument \"allocated\" hides libprof's metric");
    assert_is_instrument("allocated");

    g_auto(Result) apart = run_with_instrument("other", "allocations");
    g_assert_cmpint(apart.status, ==, 0);
    g_auto(Result) stored = cli("report out.prof");
    assert_matches(stored.out, "^ +7.00 kB +1 +1 +outer on main$");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/metric-names/an-instrument-keeps-its-name", test_an_instrument_keeps_its_name);
    test_add("/metric-names/an-instrument-hides-the-built-in-metric",
             test_an_instrument_hides_the_built_in_metric);
    return g_test_run();
}
