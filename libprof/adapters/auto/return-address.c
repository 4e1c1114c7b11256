#include "adapters/auto/return-address.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#if PROF_RETURN_ADDRESS_IS_AT_TOP

/* A frame this near is on the same stack: another would have had less than a page left. */
#define NEAR_BYTES 4096

/* The kernel maps nothing else this close to the main thread's stack. */
#define MAIN_STACK_BYTES (64 << 20)

static bool is_readable(uintptr_t word, uintptr_t alive)
{
    if (word - alive < NEAR_BYTES)
        return true;
    uintptr_t main_stack = getauxval(AT_RANDOM); /* those bytes are at the top of the main stack */
    if (word < main_stack && main_stack - alive < MAIN_STACK_BYTES)
        return true;

    /* The kernel reads the new mask before it refuses what to do with it. Unlike
     * process_vm_readv(), this is a call that no sandbox forbids. */
    int saved_errno = errno;
    bool is_mapped =
        syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof(uint64_t)) != 0 && errno == EINVAL;
    errno = saved_errno;
    return is_mapped;
}

__attribute__((no_sanitize_address)) bool prof_read_return_address(uintptr_t top, uintptr_t alive,
                                                                   void **address)
{
    uintptr_t word = top - sizeof(void *);
    if (!is_readable(word, alive))
        return false;
    *address = *(void **)word;
    return true;
}

#else

bool prof_read_return_address(uintptr_t top, uintptr_t alive, void **address)
{
    (void)top, (void)alive, (void)address;
    return false;
}

#endif
