#include "cli/sudden-exit.h"

#include "base/atomics.h"
#include "base/quiet-write.h"
#include "cli/commands.h"
#include "core/base/out-of-memory.h"
#include "snapshot/output/temporary-file.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Enough to walk the deepest tree. */
#define STACK_BYTES ((size_t)512 << 10)

static const char *terminal_reset, *launch_folder;
static pid_t launched_command;

static void write_text(int fd, const char *text)
{
    if (text)
        prof_write_quietly(fd, text, strlen(text));
}

/* It allocates nothing, and takes no lock: any thread may come here, from inside any library. */
G_NORETURN static void give_up(const char *message)
{
    static bool is_leaving;
    if (prof_exchange(is_leaving, true))
        for (;;)
            pause();
    write_text(STDOUT_FILENO, prof_load(terminal_reset));
    write_text(STDERR_FILENO, message);
    const char *folder = prof_acquire(launch_folder);
    if (folder) {
        write_text(STDERR_FILENO,
                   "prof-cli: The recording is kept; read it with: prof-cli report ");
        write_text(STDERR_FILENO, folder);
        write_text(STDERR_FILENO, "\n");
        TEMP_FAILURE_RETRY(
            waitid(P_PID, (id_t)launched_command, &(siginfo_t){0}, WEXITED | WNOWAIT));
    }
    prof_temporary_files_abandon();
    _exit(PROF_EXIT_BAD_INPUT);
}

G_NORETURN static void run_out_of_memory(void)
{
    give_up("prof-cli: Out of memory. Read fewer sources at once, or raise the limit (ulimit -v, "
            "ulimit -d)\n");
}

/* GLib aborts when an allocation fails, or crashes while it words its message, and other libraries
 * go on with part of their input. So prof-cli stands in front of the allocator, which may be a
 * preloaded one. A sanitizer has that place itself. */
#ifndef PROF_HAS_SANITIZER

#define NEXT(function)                                                       \
    __extension__({                                                          \
        static __typeof__(function) *next;                                   \
        if (!prof_load(next))                                                \
            prof_store(next, (__typeof__(next))dlsym(RTLD_NEXT, #function)); \
        prof_load(next);                                                     \
    })

static void *check_allocation(void *block, bool is_empty)
{
    if (!block && !is_empty)
        run_out_of_memory();
    return block;
}

void *malloc(size_t size)
{
    return check_allocation(NEXT(malloc)(size), size == 0);
}

void *calloc(size_t count, size_t size)
{
    return check_allocation(NEXT(calloc)(count, size), count == 0 || size == 0);
}

void *realloc(void *block, size_t size)
{
    return check_allocation(NEXT(realloc)(block, size), size == 0);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = NEXT(posix_memalign)(block, alignment, size);
    if (error == ENOMEM)
        run_out_of_memory();
    return error;
}

#endif

/* A thread's stack does not come from the allocator, and g_thread_new() aborts without one. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                  gpointer data)
{
    for (gsize i = 0; level & G_LOG_LEVEL_ERROR && i < count; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") && strstr(fields[i].value, "creating thread"))
            give_up("prof-cli: Out of memory, or of processes, for another thread (ulimit -v, "
                    "ulimit -u)\n");
    return g_log_writer_default(level, fields, count, data);
}

G_GNUC_NO_INLINE static void touch_stack(void)
{
    volatile char room[STACK_BYTES];
    room[0] = 0;
    (void)room[0];
}

/* A stack that has no room to grow is a SIGSEGV, so it grows now. */
static void reserve_stack(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur < 4 * STACK_BYTES)
        return;
    void *room = mmap(NULL, STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        run_out_of_memory();
    munmap(room, STACK_BYTES);
    touch_stack();
}

static void die_of_signal(int number)
{
    prof_temporary_files_abandon();
    raise(number);
}

void prof_sudden_exit_init(void)
{
    reserve_stack();
    prof_on_out_of_memory(run_out_of_memory);
    g_log_set_writer_func(write_log, NULL, NULL);
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction inherited,
            ours = {.sa_handler = die_of_signal, .sa_flags = (int)SA_RESETHAND};
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
            sigaction(fatal[i], &ours, NULL);
    }
}

void prof_sudden_exit_set_terminal_reset(const char *text)
{
    prof_store(terminal_reset, text);
}

void prof_sudden_exit_set_launch(const char *folder, pid_t command)
{
    static char copy[PATH_MAX];
    g_strlcpy(copy, folder, sizeof copy);
    launched_command = command;
    prof_publish(launch_folder, copy);
}
