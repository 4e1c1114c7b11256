/* Threads that share nothing but libprof, for a host's ThreadSanitizer to find no race in. */
#include <prof.h>
#include <pthread.h>

#define THREADS 4

static void *work(void *unused)
{
    PROF_FUNCTION();
    ProfPath path = prof_path();
    for (int i = 0; i < 50; i++) {
        char name[16];
        snprintf(name, sizeof name, "job %d", i);
        prof_describe(name, name);
        PROF_SCOPE_TEXT(name);
        prof_note(name);
        prof_counter(name, i);
        prof_span_end(prof_span_begin(name));
        prof_fiber_switch(name);
        {
            PROF_SCOPE_UNDER(path, "task");
            prof_note(name);
            prof_fiber_switch(NULL);
            prof_fiber_switch(name);
        }
        prof_fiber_end(name);
        ProfStats stats;
        if (i % 10 == 0)
            prof_query("work/job 0", NULL, &stats, sizeof stats);
    }
    prof_thread_name("worker");
    return unused;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
