/* A span that crosses threads, a counter, notes and a pause. */
#include <prof.h>
#include <pthread.h>
#include <unistd.h>

static void *serve(void *request)
{
    prof_thread_name("server");
    PROF_SCOPE("serve");
    prof_note("GET /index.html");
    usleep(500);
    prof_span_end(*(ProfSpan *)request);
    return NULL;
}

int main(void)
{
    prof_pause();
    for (int i = 0; i < 10; i++) {
        if (i == 2)
            prof_resume(); /* the first two were a warm-up */
        PROF_SCOPE("accept");
        ProfSpan request = prof_span_begin("request");
        prof_counter("backlog", 10 - i);
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, &request) == 0)
            pthread_join(thread, NULL);
    }
    return prof_print(stdout, 0);
}
