/* Samples of a launched command: their shares, zones, names and waits. */
#include "core/sampling/sampled.h"
#include "segment/ticks.h"
#include "support/work.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <prof.h>
#include <pthread.h>
#include <sched.h>

#define MS UINT64_C(1000000)

static const char *const works[] = {"first_work", "second_work", "third_work"};

SCENARIO(shares)
{
    uint64_t *ns = map_tallies();
    ns[0] = ns[1] = ns[2] = 0;
    PROF_SCOPE("all");
    /* In turns, so that whatever disturbs the machine for a while is shared by all three. */
    for (int turn = 0; turn < 9; turn++) {
        {
            PROF_SCOPE("one");
            ns[0] += work_for(first_work, 165);
        }
        PROF_SCOPE("two");
        ns[1] += work_for(second_work, 99);
        ns[2] += work_for(third_work, 66);
    }
}

static void assert_shares(const ProfSnapshot *snapshot)
{
    const uint64_t *ns = map_tallies();
    const ProfNode *all = node_at(snapshot->tracks, "main/all");
    const ProfNode *zones[] = {find_node(all, PROF_KIND_ZONE, "one"),
                               find_node(all, PROF_KIND_ZONE, "two")};
    double whole = (double)(ns[0] + ns[1] + ns[2]), sampled = 0;
    for (int i = 0; i < 3; i++)
        sampled += (double)sampled_ns(snapshot->tracks->top, works[i]);
    for (int i = 0; i < 3; i++) {
        uint64_t found = sampled_ns(zones[i > 0], works[i]);
        g_assert_cmpuint(sampled_ns(snapshot->tracks->top, works[i]), ==, found);
        g_assert_cmpfloat_with_epsilon((double)found / sampled, (double)ns[i] / whole, 0.05);
    }
    g_assert_cmpfloat_with_epsilon(sampled / whole, 1, 0.25);
    /* Only the frames inside the zone. */
    node_at(snapshot->tracks, "main/all/one/work_for/first_work");
    g_assert_cmpuint(sampled_ns(all, "main"), ==, 0);
    assert_losses(snapshot, "");
}

static void test_each_function_gets_its_share_in_its_zone(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("shares", "");
    assert_shares(snapshot);
}

static void test_the_timer_stands_in_where_perf_is_refused(void)
{
    g_auto(Result) result =
        cli_as_user("run --with samples -o out.csv -- \"$0\" --scenario shares", TRUE);
    assert_contains(result.errors,
                    "Perf events were refused (perf_event_open: Operation not permitted)");
    assert_contains(result.errors, "sampled by a CPU-time timer");
    g_autoptr(ProfSnapshot) snapshot = prof_load_one("out.csv", NULL, NULL);
    assert_shares(snapshot);
}

static void *run_short_zones(void *data)
{
    for (uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
         prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start < 700 * MS;)
        for (int i = 0; i < 10000; i++) {
            PROF_SCOPE("outer");
            first_work(12);
            {
                PROF_SCOPE("inner");
                second_work(12);
            }
            {
                PROF_SCOPE("last");
                third_work(12);
            }
        }
    return data;
}

SCENARIO(short_zones)
{
    pthread_t other;
    pthread_create(&other, NULL, run_short_zones, NULL);
    run_short_zones(NULL);
    pthread_join(other, NULL);
}

/* The ring holds a few microseconds of these calls. */
static void test_the_join_is_exact_for_the_shortest_zones(void)
{
    static const char *const zones[] = {"outer", "inner", "last"};
    g_autoptr(ProfSnapshot) snapshot = record_samples("short_zones", "PROF_RING=4K");
    uint64_t joined[3] = {0}, unjoined = 0, all_unjoined = 0;
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        const ProfNode *place = node;
        while (place->kind == PROF_KIND_FUNCTION && !g_str_equal(place->name, PROF_ZONE_UNKNOWN))
            place = place->parent;
        all_unjoined +=
            place == node && node->kind == PROF_KIND_FUNCTION ? node->figures->count : 0;
        for (int i = 0; i < 3 && node->kind == PROF_KIND_FUNCTION; i++) {
            if (!g_str_equal(node->name, works[i]))
                continue;
            if (place->kind == PROF_KIND_ZONE)
                g_assert_cmpstr(place->name, ==, zones[i]);
            else
                g_assert_cmpstr(place->name, ==, PROF_ZONE_UNKNOWN);
            *(place->kind == PROF_KIND_ZONE ? &joined[i] : &unjoined) += node->figures->count;
        }
    }
    g_assert_cmpuint(MIN(joined[0], MIN(joined[1], joined[2])), >, 0);
    g_assert_cmpuint(unjoined, <=, is_by_timer() ? 0 : joined[0] + joined[1] + joined[2]);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_SAMPLE_UNJOINED), ==, all_unjoined);
}

static void work_in_plug_in(const char *name)
{
    g_autofree char *file = g_strconcat(name, ".so", NULL),
                    *symbol = g_strconcat(name, "_work", NULL);
    g_autofree char *path =
        g_build_filename(g_getenv("G_TEST_BUILDDIR"), "core/sampling", file, NULL);
    void *plug_in = dlopen(path, RTLD_NOW);
    PROF_SCOPE_TEXT(name);
    work_for((void (*)(uint64_t))dlsym(plug_in, symbol), 100);
    dlclose(plug_in);
}

SCENARIO(names)
{
    work_in_plug_in("early");
    work_in_plug_in("later");
    {
        PROF_SCOPE("inlined");
        work_for(outer_work, 100);
    }
    PROF_SCOPE("deep");
    work_for(deep_work, 100);
    _exit(EXIT_SUCCESS);
}

static const ProfNode *find_line(const ProfNode *root, const char *comment)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "core/sampling/library.c", NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    guint line = 1;
    for (const char *at = strstr(text, comment); at >= text; at--)
        line += *at == '\n';
    g_autofree char *number = g_strdup_printf("%u", line);
    PROF_FOR_EACH_CHILD (file, root)
        if (file->kind == PROF_KIND_LINE &&
            g_str_has_suffix(file->name, "/core/sampling/library.c"))
            return find_node(file, PROF_KIND_LINE, number);
    g_assert_not_reached();
}

static void test_inlined_unloaded_and_broken_stacks_are_named(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("names", "");
    const ProfTree *tree = snapshot->tracks;
    const ProfNode *root = node_at(tree, "main");
    /* The second plug-in is loaded where the first was. */
    g_assert_cmpuint(node_at(tree, "main/early/work_for/early_work")->figures->total, ==,
                     sampled_ns(root, "early_work"));
    g_assert_cmpuint(node_at(tree, "main/later/work_for/later_work")->figures->total, ==,
                     sampled_ns(root, "later_work"));

    const ProfNode *loop = node_at(tree, "main/inlined/work_for/outer_work/inlined_loop");
    assert_matches(prof_node_fields(loop).location, "/library\\.c:[0-9]+$");
    g_assert_cmpuint(find_line(root, "the inlined line")->figures->count, ==, loop->figures->count);
    g_assert_cmpuint(find_line(root, "the calling line")->figures->count, >=, loop->figures->count);

    node_at(tree, "main/deep/" PROF_BROKEN_STACK "/deep_work/first_work");
}

static void *work_as_helper(void *data)
{
    pthread_setname_np(pthread_self(), "helper");
    work_for(second_work, 100);
    return data;
}

SCENARIO(no_zones)
{
    work_for(first_work, 100);
    for (int i = 0; i < 3; i++)
        run_thread(work_as_helper, NULL);
    pid_t child = fork();
    if (child == 0) {
        work_for(third_work, 100);
        _exit(EXIT_SUCCESS);
    }
    await_child(child);
}

static void test_a_program_with_no_zones_has_its_threads_and_children(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("no_zones", "");
    const ProfNode *top = snapshot->tracks->top;
    const ProfNode *first = find_node(top, PROF_KIND_FUNCTION, "first_work"),
                   *second = find_node(top, PROF_KIND_FUNCTION, "second_work"),
                   *third = find_node(top, PROF_KIND_FUNCTION, "third_work");
    g_assert_cmpstr(first->root->name, ==, "main");
    g_assert_cmpstr(second->root->name, ==, "helper");
    g_assert_true(prof_node_run(first) == prof_node_run(second));
    g_assert_cmpint(prof_node_run(first)->pid, !=, prof_node_run(third)->pid);
    g_assert_cmpstr(prof_node_run(first)->program, ==, "test-sampling");
    g_assert_cmpint(prof_node_run(third)->state, ==, PROF_RUN_EXITED);
    g_assert_cmpuint(prof_node_run(first)->elapsed, >=, 500 * MS);
    g_assert_cmpuint(sampled_ns(find_node(first->root, PROF_KIND_FUNCTION, "main"), "first_work"),
                     ==, sampled_ns(top, "first_work"));
    g_assert_cmpuint(sampled_ns(top, "_start"), <, 20 * MS);
}

SCENARIO(late_zone)
{
    work_for(first_work, 200);
    PROF_SCOPE("late");
    work_for(second_work, 50);
}

static void test_a_run_covers_the_samples_before_its_first_zone(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("late_zone", "");
    g_assert_null(snapshot->runs->next);
    g_assert_cmpuint(snapshot->runs->elapsed, >=, 250 * MS);
    const ProfNode *late = node_at(snapshot->tracks, "main/late");
    g_assert_cmpuint(sampled_ns(late->root, "first_work"), >, 0);
    g_assert_cmpuint(sampled_ns(late, "first_work"), ==, 0);
    g_assert_null(late->root->next_sibling);
}

SCENARIO(reset_and_pause)
{
    PROF_SCOPE("all");
    work_for(first_work, 100);
    prof_reset();
    work_for(second_work, 100);
    prof_pause();
    work_for(third_work, 100);
}

static void test_resets_and_pauses_hold_for_samples(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("reset_and_pause", "");
    g_assert_cmpuint(sampled_ns(snapshot->tracks->top, "first_work"), ==, 0);
    g_assert_cmpuint(sampled_ns(snapshot->tracks->top, "second_work"), >, 0);
    g_assert_cmpuint(sampled_ns(snapshot->tracks->top, "third_work"), ==, 0);
}

SCENARIO(fibers)
{
    static int fiber;
    prof_fiber_switch(&fiber);
    PROF_BEGIN("suspended");
    prof_fiber_switch(NULL);
    work_for(first_work, 100);
    prof_fiber_switch(&fiber);
    work_for(second_work, 100);
    PROF_END("suspended");
    prof_fiber_switch(NULL);
}

static void test_a_suspended_fiber_gets_no_samples(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("fibers", "");
    const ProfNode *zone = node_at(snapshot->tracks, "main/suspended");
    g_assert_cmpuint(sampled_ns(zone, "first_work"), ==, 0);
    const ProfNode *place =
        is_by_timer() ? zone : find_node(zone->root, PROF_KIND_FUNCTION, PROF_ZONE_UNKNOWN);
    g_assert_cmpuint(sampled_ns(place, "second_work"), ==, sampled_ns(zone->root, "second_work"));
    g_assert_cmpuint(sampled_ns(place, "second_work"), >, 0);
}

static void *crowd(void *data)
{
    prof_thread_name("crowd");
    PROF_SCOPE("crowded");
    work_for(first_work, 150);
    return data;
}

SCENARIO(waits)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    g_assert_no_errno(sched_setaffinity(0, sizeof one, &one));
    PROF_SCOPE("all");
    {
        PROF_SCOPE("sleeps");
        g_usleep(600000);
    }
    {
        PROF_SCOPE("works");
        *(uint64_t *)map_tallies() = work_for(second_work, 200);
    }
    pthread_t threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, crowd, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], NULL);
}

static double share_of(const ProfNode *zone, const char *metric)
{
    const ProfFigures *figures = prof_node_metric(zone, metric);
    g_assert_true(!figures || figures->inexact == is_by_timer());
    return figures ? (double)figures->total / (double)zone->figures->total : 0;
}

static void test_a_zones_time_is_split_by_how_it_waited(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("waits", "");
    const ProfTree *tree = snapshot->tracks;
    const ProfNode *works_zone = node_at(tree, "main/all/works"),
                   *crowded = node_at(tree, "crowd/crowded");
    g_assert_cmpfloat(share_of(node_at(tree, "main/all/sleeps"), PROF_METRIC_BLOCKED_TIME), >, 0.6);
    g_assert_cmpfloat(share_of(works_zone, PROF_METRIC_BLOCKED_TIME), <, 0.2);
    g_assert_cmpfloat(share_of(crowded, PROF_METRIC_RUNNABLE_TIME), >, 0.4);
    g_assert_cmpfloat_with_epsilon(
        (double)prof_node_metric(works_zone, PROF_METRIC_RUNNING_TIME)->total /
            (double)*(uint64_t *)map_tallies(),
        1, 0.3);
    if (is_by_timer())
        return;
    const ProfNode *all = node_at(tree, "main/all");
    g_assert_cmpfloat_with_epsilon(share_of(all, PROF_METRIC_RUNNING_TIME) +
                                       share_of(all, PROF_METRIC_RUNNABLE_TIME) +
                                       share_of(all, PROF_METRIC_BLOCKED_TIME),
                                   1, 0.001);
}

static void read_zeroes(uint64_t steps G_GNUC_UNUSED)
{
    static char bytes[16 << 20];
    int fd = open("/dev/zero", O_RDONLY);
    g_assert_cmpint(syscall(SYS_read, fd, bytes, sizeof bytes), >, 0);
    close(fd);
}

SCENARIO(system_calls)
{
    PROF_SCOPE("reads");
    *(uint64_t *)map_tallies() = work_for(read_zeroes, 400);
}

static void test_time_in_the_kernel_is_accounted_for(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("system_calls", "");
    uint64_t ns = sampled_ns(node_at(snapshot->tracks, "main/reads"),
                             is_by_timer() ? "read_zeroes" : PROF_IN_KERNEL);
    g_assert_cmpfloat_with_epsilon((double)ns / (double)*(uint64_t *)map_tallies(), 1, 0.3);
}

static void *work_briefly(void *data)
{
    for (uint64_t end = prof_read_clock(CLOCK_THREAD_CPUTIME_ID) + 500000;
         prof_read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)
        first_work(10000);
    return data;
}

SCENARIO(short_threads)
{
    work_for(second_work, 50);
    for (int i = 0; i < 400; i++)
        run_thread(work_briefly, NULL);
}

static void test_short_threads_are_sampled_or_a_loss(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("short_threads", "");
    if (is_by_timer())
        g_assert_cmpuint(sampled_ns(snapshot->tracks->top, "first_work"), >, 0);
    else
        g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_SAMPLE_TOO_SHORT), >=, 25);
}

SCENARIO(only_allocates)
{
    for (uint64_t end = prof_read_clock(CLOCK_THREAD_CPUTIME_ID) + 500000000;
         prof_read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (int i = 0; i < 10000; i++) {
            PROF_SCOPE("allocate");
            void *volatile block = calloc(1, 200);
            free(block);
        }
}

static void test_libprofs_own_code_is_one_row(void)
{
    g_auto(Result) result = cli_as_user("run --with samples=timer,allocations -o out.csv -- "
                                        "\"$0\" --scenario only_allocates",
                                        FALSE);
    g_assert_cmpint(result.status, ==, 0);
    g_autoptr(ProfSnapshot) snapshot = prof_load_one("out.csv", NULL, NULL);
    g_assert_cmpuint(sampled_ns(snapshot->tracks->top, PROF_IN_LIBPROF), >, 0);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        const char *location = prof_node_fields(node).location;
        g_assert_false(location && strstr(location, "libprof/record/"));
        g_assert_false(location && strstr(location, "libprof/adapters/"));
        g_assert_false(node->kind == PROF_KIND_FUNCTION && g_str_has_prefix(node->name, "calloc@"));
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_for_sources("/sampling/shares", test_each_function_gets_its_share_in_its_zone);
    test_add("/sampling/perf-refused", test_the_timer_stands_in_where_perf_is_refused);
    test_add_for_sources("/sampling/short-zones", test_the_join_is_exact_for_the_shortest_zones);
    test_add_for_sources("/sampling/names", test_inlined_unloaded_and_broken_stacks_are_named);
    test_add_for_sources("/sampling/no-zones",
                         test_a_program_with_no_zones_has_its_threads_and_children);
    test_add_for_sources("/sampling/late-zone",
                         test_a_run_covers_the_samples_before_its_first_zone);
    test_add_for_sources("/sampling/reset-and-pause", test_resets_and_pauses_hold_for_samples);
    test_add_for_sources("/sampling/fibers", test_a_suspended_fiber_gets_no_samples);
    test_add_for_sources("/sampling/waits", test_a_zones_time_is_split_by_how_it_waited);
    test_add_for_sources("/sampling/short-threads", test_short_threads_are_sampled_or_a_loss);
    test_add("/sampling/own-code", test_libprofs_own_code_is_one_row);
    test_add_for_sources("/sampling/kernel", test_time_in_the_kernel_is_accounted_for);
    return g_test_run();
}
