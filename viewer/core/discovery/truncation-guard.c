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
    char header_start[offsetof(ProfSegHeader, losses)]; /* restored if the first page is lost */
    struct Guard *next;
} Guard;

static Guard *guards;
static struct sigaction previous_action;
static size_t page_size;

/* Maps zeroes from the page of `address` to the end of the guarded mapping. False if the address is
 * outside the mapping, or that fails. */
static bool replace_with_zeroes(Guard *guard, const char *address)
{
    char *base = (char *)prof_acquire(guard->shared.base);
    uint32_t size = prof_load(guard->size);
    if (!base || address < base || address >= base + size)
        return false;
    size_t kept = (size_t)(address - base) / page_size * page_size;
    size_t lost = size - kept;
    /* Other threads read this mapping too, so the new pages are made ready elsewhere first. */
    void *zeroes = mmap(NULL, lost, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeroes == MAP_FAILED)
        return false;
    if (kept == 0)
        memcpy(zeroes, guard->header_start, sizeof guard->header_start);
    prof_store(guard->shared.has_faulted, true);
    return mremap(zeroes, lost, lost, MREMAP_MAYMOVE | MREMAP_FIXED, base + kept) != MAP_FAILED;
}

static void on_bus_error(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    int saved_errno = errno;
    Guard *guard = info->si_code == BUS_ADRERR ? prof_acquire(guards) : NULL;
    while (guard && !replace_with_zeroes(guard, info->si_addr))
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
    if (pread(view->fd, guard->header_start, sizeof guard->header_start, 0) !=
        sizeof guard->header_start)
        memset(guard->header_start, 0, sizeof guard->header_start);
    prof_store(guard->size, view->mapped);
    prof_store(guard->shared.has_faulted, false);
    prof_publish(guard->shared.base, view->base);
    view->guard = &guard->shared;
    g_mutex_unlock(&mutex);
}
