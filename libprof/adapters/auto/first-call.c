#include "adapters/auto/first-call.h"

#include "base/atomics.h"
#include "base/own-stack.h"
#include "record/plugin/plugin-api.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_full;

/* Stops recursion: the host may have its own, instrumented, open() or mmap(). */
static __attribute__((tls_model("initial-exec"))) _Thread_local bool is_adding;

typedef struct {
    bool (*add)(void *);
    void *data;
} Addition;

static void run_addition(void *data)
{
    const Addition *addition = data;
    if (!addition->add(addition->data))
        prof_store(is_full, true);
}

/* Not through the C library, whose function the host may have replaced with an instrumented one. */
static uint64_t swap_signal_mask(uint64_t mask)
{
    uint64_t old = 0;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &old, sizeof mask);
    return old;
}

bool prof_first_call_run(void (*prepare)(void *), bool (*add)(void *), void *data)
{
    if (is_adding)
        return false;
    if (prof_load(is_full))
        return true;
    int saved_errno = errno;
    /* A signal handler that jumped out of here would leave is_adding set for good. */
    uint64_t signals = swap_signal_mask(UINT64_MAX);
    is_adding = true;
    if (prof_private_start()) {
        if (prepare)
            prepare(data);
        prof_private_lock();
        prof_call_on_own_stack(run_addition, &(Addition){add, data}); /* for the demangler */
        prof_private_unlock();
    }
    is_adding = false;
    swap_signal_mask(signals);
    errno = saved_errno;
    return prof_load(is_full);
}
