#include "blocked.h"
#include "core/view/culprit-facts.h"
#include "preloaded.h"
#include "prof.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static const struct timespec never = {INT32_MAX, 0}, past = {0, 0}, invalid = {0, -1};

static const char *const forms[] = {"lock",   "timedlock",   "clocklock",
                                    "rdlock", "timedrdlock", "clockrdlock",
                                    "wrlock", "timedwrlock", "clockwrlock"};
enum {
    LOCK = 0,
    FIRST_READ = 3,
    FIRST_WRITE = 6
};

static int take(size_t form, const struct timespec *deadline)
{
    switch (form) {
    case LOCK:
        return pthread_mutex_lock(&mutex);
    case LOCK + 1:
        return pthread_mutex_timedlock(&mutex, deadline);
    case LOCK + 2:
        return pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, deadline);
    case FIRST_READ:
        return pthread_rwlock_rdlock(&rwlock);
    case FIRST_READ + 1:
        return pthread_rwlock_timedrdlock(&rwlock, deadline);
    case FIRST_READ + 2:
        return pthread_rwlock_clockrdlock(&rwlock, CLOCK_MONOTONIC, deadline);
    case FIRST_WRITE:
        return pthread_rwlock_wrlock(&rwlock);
    case FIRST_WRITE + 1:
        return pthread_rwlock_timedwrlock(&rwlock, deadline);
    default:
        return pthread_rwlock_clockwrlock(&rwlock, CLOCK_MONOTONIC, deadline);
    }
}

static void release(size_t form)
{
    g_assert_cmpint(
        form < FIRST_READ ? pthread_mutex_unlock(&mutex) : pthread_rwlock_unlock(&rwlock), ==, 0);
}

/* ThreadSanitizer does not know the calls that take a clock. */
static bool is_tested(size_t form)
{
#ifdef __SANITIZE_THREAD__
    return form % 3 != 2;
#else
    return form < G_N_ELEMENTS(forms);
#endif
}

typedef struct {
    size_t form;
    bool times_out, signals;
    pid_t id;
    pthread_t thread;
} Waiter;

static void *wait_in_zone(void *data)
{
    Waiter *waiter = data;
    prof_thread_name("worker");
    PROF_SCOPE("handle");
    PROF_SCOPE_TEXT(forms[waiter->form]);
    prof_publish(waiter->id, gettid());
    errno = EDOM;
    int result = take(waiter->form, waiter->times_out ? &past : &never);
    g_assert_cmpint(errno, ==, EDOM);
    g_assert_cmpint(result, ==, waiter->times_out ? ETIMEDOUT : 0);
    if (waiter->signals)
        pthread_cond_signal(&condition);
    if (result == 0)
        release(waiter->form);
    return NULL;
}

static void start(Waiter *waiter)
{
    pthread_create(&waiter->thread, NULL, wait_in_zone, waiter);
    if (!waiter->times_out)
        await_blocked(&waiter->id);
}

static void keep_waiting(size_t form)
{
    size_t held = form < FIRST_READ ? LOCK : form < FIRST_WRITE ? FIRST_WRITE : FIRST_READ;
    Waiter waiter = {.form = form};
    PROF_SCOPE("sweep");
    PROF_SCOPE("evict");
    g_assert_cmpint(take(held, NULL), ==, 0);
    start(&waiter);
    g_usleep(2000);
    release(held);
    pthread_join(waiter.thread, NULL);
}

SCENARIO(each_form)
{
    prof_thread_name("janitor");
    for (size_t form = 0; form < G_N_ELEMENTS(forms); form++) {
        for (int round = 0; round < 2 && is_tested(form); round++) {
            keep_waiting(form);
            PROF_SCOPE("free");
            g_assert_cmpint(take(form, &past), ==, 0);
            release(form);
        }
    }
}

static void test_names_the_holder_of_each_form(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "each_form");
    for (size_t form = 0; form < G_N_ELEMENTS(forms); form++) {
        if (!is_tested(form))
            continue;
        g_autofree char *zone = g_strconcat("handle/", forms[form], NULL);
        g_autofree char *held = g_strconcat(zone, "/(held by)/janitor/sweep/evict", NULL);
        uint64_t waited = sum_of(rows, zone, "lock_wait", "total");
        assert_series(rows, "zone", forms[form], "lock_wait", "unit=ns count=2 exact=1");
        g_assert_cmpuint(waited, >=, 3900000);
        g_assert_cmpuint(waited, <=, sum_of(rows, zone, "time", "total") * 101 / 100);
        g_assert_cmpuint(sum_of(rows, held, "contention_time", "count"), ==, 2);
        g_assert_cmpuint(sum_of(rows, held, "contention_time", "total"), ==, waited);
    }
    g_assert_cmpuint(sum_of(rows, "free", "lock_wait", "count"), ==, 0);
    g_assert_cmpuint(sum_of(rows, "handle", "lock_wait", "count"), ==, 0);
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

SCENARIO(one_wait)
{
    prof_thread_name("janitor");
    keep_waiting(LOCK);
}

static void test_reports_the_holder_from_each_format(void)
{
    g_ptr_array_unref(record_preloaded("", "one_wait"));
    g_auto(Result) run = cli("report out.csv -o out.prof");
    g_assert_cmpint(run.status, ==, 0);
    static const char *const reports[] = {"report out.csv", "report out.prof",
                                          "report --only lock out.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_auto(Result) report = cli(reports[i]);
        assert_matches(report.out, "s +1 .*s +lock on worker; held by evict on janitor$");
    }
    g_auto(Result) other = cli("report --only evict out.csv");
    g_assert_null(strstr(other.out, "held by"));
}

static void assert_fact(const ProfViewModel *model, const ProfViewNode *selection, gboolean is_own)
{
    g_autoptr(GArray) facts = prof_culprit_facts_list(model, selection, PROF_CULPRITS_OF_LOCKS);
    g_assert_cmpuint(facts->len, ==, 1);
    const ProfCulpritFact *fact = &g_array_index(facts, ProfCulpritFact, 0);
    g_assert_cmpstr(fact->text, ==, "lock on worker waited for a lock held by evict on janitor");
    assert_matches(fact->detail, "^1 wait, the longest ");
    g_assert_cmpint(fact->is_of_selection, ==, is_own);
}

static void test_tells_the_selection_from_the_rest(void)
{
    g_ptr_array_unref(record_preloaded("", "one_wait"));
    g_autoptr(ProfTimedSnapshot) timed =
        prof_timed_snapshot_new(prof_load_one("out.csv", NULL, NULL), (ProfInterval){0});
    ProfViewNodes *nodes = prof_view_nodes_new();
    ProfViewModel *model =
        prof_view_model_new(timed, timed, &(ProfViewOptions){0}, NULL, &nodes->paths);
    prof_view_nodes_bind(nodes, model);
    prof_view_nodes_update(nodes, model);
    g_assert_cmpuint(nodes->bindings->len, >=, 11);
    for (guint i = 0; i < nodes->bindings->len; i++) {
        const ProfViewNode *each = g_array_index(nodes->bindings, ProfBinding, i).view_node;
        if (each->root)
            assert_fact(model, each,
                        g_strv_contains((const char *[]){"lock", "worker", "all threads", NULL},
                                        each->name));
    }
    prof_view_nodes_free(nodes);
    prof_view_model_unref(model);
}

/* It tries again, with a longer hold, until the queue has drained in less time than the hold. */
SCENARIO(queue)
{
    for (gint64 hold = 20000, drained = hold; drained >= hold / 2; hold *= 2) {
        prof_reset();
        PROF_SCOPE("evict");
        Waiter waiters[8] = {0};
        pthread_mutex_lock(&mutex);
        for (size_t i = 0; i < G_N_ELEMENTS(waiters); i++)
            start(&waiters[i]);
        g_usleep(hold);
        gint64 released = g_get_monotonic_time();
        pthread_mutex_unlock(&mutex);
        for (size_t i = 0; i < G_N_ELEMENTS(waiters); i++)
            pthread_join(waiters[i].thread, NULL);
        drained = g_get_monotonic_time() - released;
    }
}

static void test_blames_the_long_hold_and_not_the_queue(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "queue");
    g_assert_cmpuint(sum_of(rows, "handle/lock/(held by)/main/evict", "contention_time", "count"),
                     ==, 8);
}

SCENARIO(crowd)
{
    static Waiter waiters[70];
    PROF_SCOPE("evict");
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < G_N_ELEMENTS(waiters); i++)
        start(&waiters[i]);
    pthread_mutex_unlock(&mutex);
    for (size_t i = 0; i < G_N_ELEMENTS(waiters); i++)
        pthread_join(waiters[i].thread, NULL);
}

static void test_counts_waiters_past_the_table(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "crowd");
    g_assert_cmpuint(sum_of(rows, "handle/lock", "lock_wait", "count"), ==, 70);
    g_assert_cmpuint(
        sum_of(rows, "handle/lock/(held by)/(unknown)/(unknown)", "contention_time", "count"), ==,
        6);
}

SCENARIO(timeout_and_condition)
{
    PROF_SCOPE("sleep");
    Waiter impatient = {.form = LOCK + 1, .times_out = true}, waker = {.signals = true};
    pthread_mutex_lock(&mutex);
    start(&impatient);
    pthread_join(impatient.thread, NULL);
    start(&waker);
    g_assert_cmpint(pthread_cond_wait(&condition, &mutex), ==, 0);
    g_assert_cmpint(pthread_cond_timedwait(&condition, &mutex, &past), ==, ETIMEDOUT);
    g_assert_cmpint(pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &past), ==,
                    ETIMEDOUT);
    pthread_mutex_unlock(&mutex);
    pthread_join(waker.thread, NULL);
}

static void test_counts_timeouts_but_not_conditions(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "timeout_and_condition");
    g_assert_cmpuint(
        sum_of(rows, "handle/timedlock/(held by)/(unknown)/(unknown)", "contention_time", "count"),
        ==, 1);
    g_assert_cmpuint(sum_of(rows, "handle/lock/(held by)/main/sleep", "contention_time", "count"),
                     ==, 1);
    g_assert_cmpuint(sum_of(rows, "sleep", "lock_wait", "count"), ==, 0);
}

static void init_mutex(pthread_mutex_t *which, int type, int robustness, int sharing)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setrobust(&attributes, robustness);
    pthread_mutexattr_setpshared(&attributes, sharing);
    g_assert_cmpint(pthread_mutex_init(which, &attributes), ==, 0);
}

static void *die_with_mutex(void *unused)
{
    pthread_mutex_lock(&mutex);
    return unused;
}

SCENARIO(special_locks)
{
    PROF_SCOPE("zone");
    init_mutex(&mutex, PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_ROBUST, PTHREAD_PROCESS_PRIVATE);
    keep_waiting(LOCK);
    pthread_t thread;
    pthread_create(&thread, NULL, die_with_mutex, NULL);
    pthread_join(thread, NULL);
    g_assert_cmpint(pthread_mutex_lock(&mutex), ==, EOWNERDEAD);
    pthread_mutex_unlock(&mutex);
    g_assert_cmpint(pthread_mutex_lock(&mutex), ==, ENOTRECOVERABLE);
    g_assert_cmpint(pthread_mutex_lock(&mutex), ==, ENOTRECOVERABLE);

    init_mutex(&mutex, PTHREAD_MUTEX_ERRORCHECK, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_PRIVATE);
    g_assert_cmpint(pthread_mutex_unlock(&mutex), ==, EPERM);
    g_assert_cmpint(pthread_mutex_clocklock(&mutex, CLOCK_TAI, &never), ==, EINVAL);
    g_assert_cmpint(pthread_mutex_lock(&mutex), ==, 0);
    g_assert_cmpint(pthread_mutex_lock(&mutex), ==, EDEADLK);
    release(LOCK);

    g_assert_cmpint(pthread_rwlock_timedrdlock(&rwlock, &invalid), ==, EINVAL);
    g_assert_cmpint(pthread_rwlock_wrlock(&rwlock), ==, 0);
    g_assert_cmpint(pthread_rwlock_rdlock(&rwlock), ==, EDEADLK);

    init_mutex(&mutex, PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_PRIVATE);
    Waiter waiter = {0};
    pthread_mutex_lock(&mutex);
    {
        PROF_SCOPE("again");
        g_assert_cmpint(pthread_mutex_lock(&mutex), ==, 0);
        start(&waiter);
        g_usleep(2000);
        release(LOCK);
    }
    release(LOCK);
    pthread_join(waiter.thread, NULL);
}

static void test_keeps_what_special_locks_do(void)
{
#ifdef __SANITIZE_THREAD__
    g_test_skip("ThreadSanitizer reports the misuse");
#else
    g_autoptr(GPtrArray) rows = record_preloaded("", "special_locks");
    g_assert_cmpuint(
        sum_of(rows, "handle/lock/(held by)/main/zone/sweep/evict", "contention_time", "count"), ==,
        1);
    g_assert_cmpuint(sum_of(rows, "handle/lock/(held by)/main/zone", "contention_time", "count"),
                     ==, 1);
    g_assert_cmpuint(sum_of(rows, NULL, "contention_time", "count"), ==, 2);
#endif
}

SCENARIO(two_processes)
{
    pthread_mutex_t *shared = mmap(NULL, sizeof(pthread_mutex_t), PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    init_mutex(shared, PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_SHARED);
    PROF_SCOPE("zone");
    pthread_mutex_lock(shared);
    pid_t child = fork();
    if (child == 0) {
        g_assert_cmpint(pthread_mutex_timedlock(shared, &past), ==, ETIMEDOUT);
        _exit(0);
    }
    int status;
    g_assert_true(waitpid(child, &status, 0) == child && status == 0);
    pthread_mutex_unlock(shared);
}

static void test_counts_a_wait_for_another_process(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "two_processes");
    g_assert_cmpuint(sum_of(rows, "zone/(held by)/(unknown)/(unknown)", "contention_time", "count"),
                     ==, 1);
}

#define FIGHTERS 4
#define FIGHTS 20000

static int mutex_sum, rwlock_sum;

static void *fight(void *unused)
{
    for (int i = 0; i < FIGHTS; i++) {
        PROF_SCOPE("fight");
        size_t form = (size_t[]){LOCK, FIRST_READ, FIRST_READ, FIRST_WRITE}[i % 4];
        take(form, NULL);
        if (form != FIRST_READ)
            ++*(form == LOCK ? &mutex_sum : &rwlock_sum);
        if (i % 257 == 0)
            g_usleep(1);
        release(form);
    }
    return unused;
}

/* These meet only at libprof's own lock. */
static void *rename_often(void *unused)
{
    PROF_SCOPE("rename");
    for (int i = 0; i < FIGHTS / 4; i++)
        prof_thread_name(i % 2 ? "odd" : "even");
    return unused;
}

SCENARIO(brawl)
{
    pthread_t threads[2 * FIGHTERS];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, i % 2 ? fight : rename_often, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], NULL);
    g_assert_cmpint(mutex_sum + rwlock_sum, ==, FIGHTERS * FIGHTS / 2);
    keep_waiting(LOCK);
}

static void test_adds_up_under_contention(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "brawl");
    g_assert_cmpuint(sum_of(rows, NULL, "contention_time", "total"), ==,
                     sum_of(rows, NULL, "lock_wait", "total"));
    g_assert_cmpuint(sum_of(rows, "rename", "lock_wait", "count"), ==, 0);
    g_assert_cmpuint(
        sum_of(rows, "handle/lock/(held by)/main/sweep/evict", "contention_time", "count"), ==, 1);
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/locks/names-the-holder-of-each-form", test_names_the_holder_of_each_form);
    test_add("/locks/reports-the-holder-from-each-format",
             test_reports_the_holder_from_each_format);
    test_add("/locks/tells-the-selection-from-the-rest", test_tells_the_selection_from_the_rest);
    test_add("/locks/blames-the-long-hold-and-not-the-queue",
             test_blames_the_long_hold_and_not_the_queue);
    test_add("/locks/counts-waiters-past-the-table", test_counts_waiters_past_the_table);
    test_add("/locks/counts-timeouts-but-not-conditions", test_counts_timeouts_but_not_conditions);
    test_add("/locks/keeps-what-special-locks-do", test_keeps_what_special_locks_do);
    test_add("/locks/counts-a-wait-for-another-process", test_counts_a_wait_for_another_process);
    test_add("/locks/adds-up-under-contention", test_adds_up_under_contention);
    return g_test_run();
}
