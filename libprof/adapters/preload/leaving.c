/* Interposes exec() and _exit(), which end a run without libprof's exit handler. A shell or wrapper
 * that never asked for a run would otherwise show as one that died. Each form needs its own
 * wrapper, since inside libc they call each other directly. */
#include "adapters/preload/next.h"
#include "adapters/preload/recorder.h"

#include <alloca.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

PROF_HAS_NEXT(execve);
PROF_HAS_NEXT(execveat);
PROF_HAS_NEXT(fexecve);
PROF_HAS_NEXT(execv);
PROF_HAS_NEXT(execvp);
PROF_HAS_NEXT(execvpe);
PROF_HAS_NEXT(_exit);

/* Early, since dlsym() is not safe in a signal handler or a child of vfork(). */
__attribute__((constructor)) static void find_functions(void)
{
    (void)PROF_NEXT(execve);
    (void)PROF_NEXT(execveat);
    (void)PROF_NEXT(fexecve);
    (void)PROF_NEXT(execv);
    (void)PROF_NEXT(execvp);
    (void)PROF_NEXT(execvpe);
    (void)PROF_NEXT(_exit);
}

static void set_leaving(bool is_leaving)
{
    const ProfPreloadApi *recorder = prof_recorder();
    if (recorder)
        recorder->set_leaving(is_leaving);
}

static int stay(int result)
{
    set_leaving(false);
    return result;
}

#define LEAVE_BY(function, ...) (set_leaving(true), stay(PROF_NEXT(function)(__VA_ARGS__)))

PROF_INTERPOSED int execve(const char *path, char *const argv[], char *const envp[])
{
    return LEAVE_BY(execve, path, argv, envp);
}

PROF_INTERPOSED int execveat(int fd, const char *path, char *const argv[], char *const envp[],
                             int flags)
{
    return LEAVE_BY(execveat, fd, path, argv, envp, flags);
}

PROF_INTERPOSED int fexecve(int fd, char *const argv[], char *const envp[])
{
    return LEAVE_BY(fexecve, fd, argv, envp);
}

PROF_INTERPOSED int execv(const char *path, char *const argv[])
{
    return LEAVE_BY(execv, path, argv);
}

PROF_INTERPOSED int execvp(const char *file, char *const argv[])
{
    return LEAVE_BY(execvp, file, argv);
}

PROF_INTERPOSED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return LEAVE_BY(execvpe, file, argv, envp);
}

typedef enum {
    BY_PATH,
    BY_SEARCH,
    WITH_ENVIRONMENT,
} ListForm;

static int exec_list(ListForm form, const char *file, const char *first, va_list rest)
{
    va_list copy;
    va_copy(copy, rest);
    size_t count = 1;
    while (va_arg(copy, char *))
        count++;
    va_end(copy);

    char **argv = alloca((count + 1) * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(rest, char *);
    if (form == WITH_ENVIRONMENT)
        return execve(file, argv, va_arg(rest, char *const *));
    return form == BY_SEARCH ? execvp(file, argv) : execv(file, argv);
}

#define LIST_FORM(function, form)                                        \
    PROF_INTERPOSED int function(const char *file, const char *arg, ...) \
    {                                                                    \
        va_list rest;                                                    \
        va_start(rest, arg);                                             \
        int result = exec_list(form, file, arg, rest);                   \
        va_end(rest);                                                    \
        return result;                                                   \
    }

LIST_FORM(execl, BY_PATH)
LIST_FORM(execlp, BY_SEARCH)
LIST_FORM(execle, WITH_ENVIRONMENT)

PROF_INTERPOSED void _exit(int status)
{
    set_leaving(true);
    PROF_NEXT(_exit)(status);
    __builtin_unreachable();
}

PROF_INTERPOSED void _Exit(int status)
{
    _exit(status);
}
