#include "core/sampling/sampled.h"

#include "segment/ticks.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/wait.h>

uint64_t work_for(void (*work)(uint64_t steps), unsigned ms)
{
    uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID), ns;
    do
        work(500000);
    while ((ns = prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start) < ms * UINT64_C(1000000));
    return ns;
}

gboolean is_by_timer(void)
{
    return g_str_has_suffix(g_test_get_path(), "/timer");
}

const char *sample_feature(void)
{
    return is_by_timer() ? "samples=timer" : "samples";
}

gboolean skip_without_perf(void)
{
    struct perf_event_attr event = {
        .size = sizeof event, .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1, .exclude_hv = 1};
    g_autofree char *level = NULL;
    g_file_get_contents("/proc/sys/kernel/perf_event_paranoid", &level, NULL, NULL);
    int fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    if (fd >= 0)
        close(fd);
    gboolean is_refused = fd < 0 || !level || g_ascii_strtoll(level, NULL, 10) > 2;
    if (is_refused)
        g_test_skip("This machine refuses perf events to an ordinary user");
    return is_refused;
}

static GHashTable *tests; /* by path */

static void run_test(void)
{
    if (is_by_timer() || !skip_without_perf())
        ((void (*)(void))g_hash_table_lookup(tests, g_test_get_path()))();
}

void test_add_for_sources(const char *name, void (*test)(void))
{
    static const char *const sources[] = {"timer", "perf"};
    tests = tests ? tests : g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        char *path = g_strjoin("/", name, sources[i], NULL);
        g_hash_table_insert(tests, path, (gpointer)test);
        test_add(path, run_test);
    }
}

static void become_user(gpointer is_refused)
{
    prctl(PR_SET_SECUREBITS, SECBIT_NOROOT);
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    if (is_refused && (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
                       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                             &(struct sock_fprog){G_N_ELEMENTS(rules), rules}) != 0))
        _exit(EXIT_FAILURE);
}

static Result run_cli(const char *variables, const char *arguments, gboolean is_refused)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *script =
        g_strconcat("exec env ", variables, " \"$TEST_CLI\" ", arguments, NULL);
    Result result;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, self, NULL}, NULL, 0,
                               become_user, GINT_TO_POINTER(is_refused), &result.out,
                               &result.errors, &result.status, NULL));
    g_assert_true(WIFEXITED(result.status));
    result.status = WEXITSTATUS(result.status);
    return result;
}

Result cli_as_user(const char *arguments, gboolean is_refused)
{
    return run_cli("", arguments, is_refused);
}

ProfSnapshot *record_samples(const char *scenario, const char *variables)
{
    g_autofree char *arguments =
        g_strdup_printf("run --no-opencl --with %s -o out.prof -- \"$0\" --scenario %s",
                        sample_feature(), scenario);
    g_auto(Result) result = run_cli(variables, arguments, FALSE);
    if (result.status != 0)
        g_error("%s", result.errors);
    ProfSnapshot *snapshot = prof_load_one("out.prof", NULL, NULL);
    g_assert_cmpint(snapshot->runs->sample_source, ==,
                    is_by_timer() ? PROF_SAMPLED_BY_TIMER : PROF_SAMPLED_BY_PERF);
    return snapshot;
}

uint64_t sampled_ns(const ProfNode *top, const char *function)
{
    if (top->kind == PROF_KIND_FUNCTION && g_str_equal(top->name, function))
        return (uint64_t)top->figures->total;
    uint64_t ns = 0;
    PROF_FOR_EACH_CHILD (child, top)
        ns += sampled_ns(child, function);
    return ns;
}

static const ProfNode *search(const ProfNode *top, ProfKind kind, const char *name)
{
    const ProfNode *found = top->kind == kind && g_str_equal(top->name, name) ? top : NULL;
    for (const ProfNode *child = top->first_child; child && !found; child = child->next_sibling)
        found = search(child, kind, name);
    return found;
}

const ProfNode *find_node(const ProfNode *top, ProfKind kind, const char *name)
{
    const ProfNode *found = search(top, kind, name);
    if (!found)
        g_error("Nothing of kind %d is named %s", kind, name);
    return found;
}
