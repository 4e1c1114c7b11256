#include "base/own-stack.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

#define STACK_SIZE ((size_t)1 << 20)

static void (*called)(void *);
static void *argument;
static volatile bool was_called;

static void call(void)
{
    was_called = true;
    called(argument);
}

void prof_call_on_own_stack(void (*function)(void *), void *data)
{
    static char *stack = MAP_FAILED;
    static ucontext_t caller, callee;
    if (stack == MAP_FAILED)
        stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    called = function;
    argument = data;
    was_called = false;

    /* Not swapcontext(), which makes AddressSanitizer print a warning. */
    getcontext(&caller);
    if (!was_called && stack != MAP_FAILED && getcontext(&callee) == 0) {
        callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
        callee.uc_link = &caller;
        makecontext(&callee, call, 0);
        setcontext(&callee);
    }
    if (!was_called)
        call();
}
