#include "core/discovery/truncation-guard.h"

#include "base/atomics.h"

#include <glib.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* Reused but never freed, so that the handler needs no lock. */
typedef struct Guard {
    ProfViewGuard shared;
    uint32_t size;
    char identity[offsetof(ProfSegHeader, losses)];
    struct Guard *next;
} Guard;

static Guard *guards;
static struct sigaction previous_action;
static size_t page_size;

static bool mend(Guard *guard, const char *address)
{
    char *base = (char *)prof_acquire(guard->shared.base);
    uint32_t size = prof_load(guard->size);
    if (!base || address < base || address >= base + size)
        return false;
    size_t kept = (size_t)(address - base) / page_size * page_size;
    if (mmap(base + kept, size - kept, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == MAP_FAILED)
        return false;
    if (kept == 0)
        memcpy(base, guard->identity, sizeof guard->identity);
    prof_store(guard->shared.has_faulted, true);
    return true;
}

static void on_bus_error(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    int saved_errno = errno;
    Guard *guard = info->si_code == BUS_ADRERR ? prof_acquire(guards) : NULL;
    while (guard && !mend(guard, info->si_addr))
        guard = guard->next;
    if (!guard) {
        sigaction(number, &previous_action, NULL);
        raise(number);
    }
    errno = saved_errno;
}

static Guard *obtain_guard(void)
{
    if (!guards) {
        page_size = (size_t)sysconf(_SC_PAGESIZE);
        sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
                  &previous_action);
    }
    Guard *guard = guards;
    while (guard && prof_acquire(guard->shared.base))
        guard = guard->next;
    if (!guard) {
        guard = g_new0(Guard, 1);
        guard->next = guards;
        prof_publish(guards, guard);
    }
    return guard;
}

void prof_truncation_guard_add(ProfSegmentView *view)
{
    static GMutex mutex;
    g_mutex_lock(&mutex);
    Guard *guard = obtain_guard();
    if (pread(view->fd, guard->identity, sizeof guard->identity, 0) != sizeof guard->identity)
        memset(guard->identity, 0, sizeof guard->identity);
    prof_store(guard->size, view->mapped);
    prof_store(guard->shared.has_faulted, false);
    prof_publish(guard->shared.base, view->base);
    view->guard = &guard->shared;
    g_mutex_unlock(&mutex);
}
