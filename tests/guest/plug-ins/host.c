/* A program that has not heard of libprof. It uses the plug-ins that its arguments name, either
 * "in-turn" or "nested", on a thread that was there before them and that outlives them. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*Work)(void (*inside)(void));

static char **next_plug_in;
static int is_nested;

static void use_next(void);

static void go_deeper(void)
{
    if (is_nested && *next_plug_in)
        use_next();
}

static void use_next(void)
{
    void *plug_in = dlopen(*next_plug_in++, RTLD_NOW | RTLD_LOCAL);
    if (!plug_in) {
        fputs(dlerror(), stderr);
        exit(EXIT_FAILURE);
    }
    ((Work)dlsym(plug_in, "work"))(go_deeper);
    dlclose(plug_in);
}

static void *use_all(void *unused)
{
    while (*next_plug_in)
        use_next();
    return unused;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return EXIT_FAILURE;
    is_nested = strcmp(argv[1], "nested") == 0;
    next_plug_in = argv + 2;
    pthread_setname_np(pthread_self(), "host"); /* not an emulator's name */
    pthread_t thread;
    return pthread_create(&thread, NULL, use_all, NULL) || pthread_join(thread, NULL);
}
