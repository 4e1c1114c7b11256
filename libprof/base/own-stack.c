#include "base/own-stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#define STACK_SIZE ((size_t)1 << 20)

/* Not on the caller's stack, which may be small. */
typedef struct {
    ucontext_t caller, callee;
    void (*function)(void *);
    void *data;
    volatile bool was_called;
} Call;

static Call *starting;

static void start(void)
{
    starting->was_called = true;
    starting->function(starting->data);
}

static char *map_stack(size_t size)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
}

static bool call_on(stack_t stack, Call *call, void (*function)(void *), void *data)
{
    call->function = function;
    call->data = data;
    call->was_called = false;

    /* Not swapcontext(), which makes AddressSanitizer print a warning. */
    getcontext(&call->caller);
    if (!call->was_called && stack.ss_sp != MAP_FAILED && getcontext(&call->callee) == 0) {
        call->callee.uc_stack = stack;
        call->callee.uc_link = &call->caller;
        makecontext(&call->callee, start, 0);
        starting = call;
        setcontext(&call->callee);
    }
    return call->was_called;
}

void prof_call_on_own_stack(void (*function)(void *), void *data)
{
    static char *stack = MAP_FAILED;
    static Call call;
    if (stack == MAP_FAILED)
        stack = map_stack(STACK_SIZE);
    if (!call_on((stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, &call, function, data))
        function(data);
}

bool prof_call_on_new_stack(size_t size, void (*function)(void *), void *data)
{
    static Call call;
    char *stack = map_stack(size);
    bool was_called = call_on((stack_t){.ss_sp = stack, .ss_size = size}, &call, function, data);
    if (stack != MAP_FAILED)
        munmap(stack, size);
    return was_called;
}
