/* A program that has never heard of libprof. It waits for a lock once and allocates 25,000 times.
 * Then it leaves in the way that its argument names, and after an exec it only prints. */
#include "blocked.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pid_t waiter;

static void *wait_for_mutex(void *unused)
{
    pthread_setname_np(pthread_self(), "waiter");
    prof_publish(waiter, gettid());
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void work(void)
{
    pthread_t thread;
    pthread_setname_np(pthread_self(), "holder");
    pthread_mutex_lock(&mutex);
    pthread_create(&thread, NULL, wait_for_mutex, NULL);
    /* The waiter starts the run, and may block elsewhere meanwhile. */
    while (prof_load(mutex.__data.__lock) != 2)
        usleep(200);
    await_blocked(&waiter);
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, NULL);
    for (int i = 0; i < 25000; i++) {
        void *volatile memory = malloc(77);
        free(memory);
    }
}

static void leave(const char *how, char *self)
{
    char *argv[] = {self, "print", (char *)how, NULL};
    if (strcmp(how, "execv") == 0)
        execv(self, argv);
    else if (strcmp(how, "execve") == 0)
        execve(self, argv, environ);
    else if (strcmp(how, "execvp") == 0)
        execvp(self, argv);
    else if (strcmp(how, "execvpe") == 0)
        execvpe(self, argv, environ);
    else if (strcmp(how, "execveat") == 0)
        execveat(AT_FDCWD, self, argv, environ, 0);
    else if (strcmp(how, "fexecve") == 0)
        fexecve(open(self, O_RDONLY), argv, environ);
    else if (strcmp(how, "execl") == 0)
        execl(self, self, "print", how, NULL);
    else if (strcmp(how, "execlp") == 0)
        execlp(self, self, "print", how, NULL);
    else if (strcmp(how, "execle") == 0)
        execle(self, self, "print", how, NULL, environ);
    else if (strcmp(how, "_exit") == 0)
        _exit(0);
    else if (strcmp(how, "failed-exec") == 0 && execv("/", argv) != 0)
        raise(SIGKILL);
}

int main(int argc, char **argv)
{
    if (argc == 3)
        return puts(argv[2]) < 0;
    work();
    if (argc == 2)
        leave(argv[1], argv[0]);
    return puts("done") < 0;
}
