/* Knows nothing of libprof. Each argument is a plug-in to load, call and unload. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static volatile int sink;

static void static_leaf(void)
{
    sink++;
}

static void recurse(int depth)
{
    if (depth > 0)
        recurse(depth - 1);
}

static void *in_thread(void *unused)
{
    for (int i = 0; i < 1000; i++)
        static_leaf();
    return unused;
}

static int try_plug_in(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    void (*enter)(void) = library ? (void (*)(void))dlsym(library, "enter") : NULL;
    if (!enter)
        return 1;
    printf("%p\n", (void *)enter);
    enter();
    return dlclose(library);
}

int main(int argc, char **argv)
{
    int status = 0;
    for (int i = 1; i < argc; i++)
        status |= try_plug_in(argv[i]);
    if (argc > 1)
        return status;

    pthread_t thread;
    static_leaf();
    recurse(2);
    return pthread_create(&thread, NULL, in_thread, NULL) || pthread_join(thread, NULL);
}
