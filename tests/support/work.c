#include "support/work.h"

#include "support/program.h"

#include <fcntl.h>
#include <prof.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void run_thread_with_stack(void *(*function)(void *), void *data, size_t stack_size)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    stack_size = MAX(stack_size, 2 << 20); /* they need far more themselves */
#endif
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MAX(stack_size, (size_t)PTHREAD_STACK_MIN));
    pthread_t thread;
    g_assert_cmpint(pthread_create(&thread, &attributes, function, data), ==, 0);
    pthread_attr_destroy(&attributes);
    pthread_join(thread, NULL);
}

void run_thread(void *(*function)(void *), void *data)
{
    run_thread_with_stack(function, data, 2 << 20);
}

void record_names(int count)
{
    for (int i = 0; i < count; i++) {
        char name[32];
        g_snprintf(name, sizeof name, "zone %d", i);
        prof_begin(name);
        prof_end(name);
    }
}

void record_long_paths(int count)
{
    const int depth = 500;
    g_autofree char *name = g_strnfill(1000, 'x');
    for (int i = 0; i < depth; i++)
        prof_begin(name);
    record_names(count);
    for (int i = 0; i < depth; i++)
        prof_end(name);
}

void await_child(pid_t child)
{
    int status = -1;
    g_assert_no_errno(child);
    g_assert_no_errno(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)));
    g_assert_cmpint(status, ==, 0);
}

void *map_tallies(void)
{
    int fd = open("tallies", O_RDWR | O_CREAT, 0600);
    g_assert_no_errno(ftruncate(fd, TALLIES_SIZE));
    void *series_sums = mmap(NULL, TALLIES_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return series_sums;
}

char *dup_own_segment_path(void)
{
    return program_dup_segment_path(&(Program){.pid = getpid()});
}
