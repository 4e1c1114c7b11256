/* Leaves functions in every way that skips their exit hooks. The argument names a scenario. */
#define _GNU_SOURCE
#include <alloca.h>
#include <prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define CALLED static __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))
#define UNSEEN static __attribute__((noinline, no_instrument_function))
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")
#define STACK_SIZE 65536

static sigjmp_buf out;
static volatile int next_size = 100;

CALLED void small(void)
{
    KEEP(0);
}

CALLED void large(void)
{
    char buffer[20000];
    KEEP(buffer);
}

CALLED void jump(void)
{
    siglongjmp(out, 1);
}

CALLED void fail(void)
{
    char buffer[300];
    KEEP(buffer);
    jump();
}

CALLED void siblings(void)
{
    for (volatile int round = 0; round < 10; round++) {
        if (!sigsetjmp(out, 0))
            fail();
        small();
        if (!sigsetjmp(out, 0))
            fail();
        large();
    }
}

CALLED void one_call_site(void)
{
    static void (*volatile const functions[])(void) = {fail, fail, large, jump, small};
    for (volatile int i = 0; i < 50; i++)
        if (!sigsetjmp(out, 0))
            functions[i % 5]();
}

CALLED void descend(int depth, int catcher)
{
    if (depth == 0)
        jump();
    if (depth == catcher) {
        if (!sigsetjmp(out, 0))
            descend(depth - 1, catcher);
        return;
    }
    descend(depth - 1, catcher);
    if (depth > catcher)
        small();
}

CALLED void recursion(void)
{
    for (volatile int round = 0; round < 10; round++)
        descend(3, 2);
}

CALLED void too_deep(void)
{
    if (!sigsetjmp(out, 0))
        descend(600, 601);
    small();
}

INLINED void inlined(void)
{
    small();
}

CALLED void allocates(void)
{
    _Alignas(64) char aligned[64];
    KEEP(aligned);
    KEEP(alloca(next_size += 48));
    inlined();
    if (!sigsetjmp(out, 0))
        fail();
    KEEP(alloca(next_size));
    small();
}

CALLED void moving_stack(void)
{
    for (volatile int round = 0; round < 10; round++) {
        KEEP(alloca(16));
        allocates();
    }
}

INLINED void inlined_fail(int round)
{
    if (round % 2)
        jump();
}

CALLED void shared_frame(void)
{
    for (volatile int round = 0; round < 10; round++) {
        if (!sigsetjmp(out, 0))
            inlined_fail(round);
        large();
    }
    for (volatile int round = 0; round < 10; round++) {
        if (!sigsetjmp(out, 0))
            inlined_fail(round);
        inlined();
    }
}

UNSEEN void unseen(void (*function)(void), int size)
{
    KEEP(alloca(size + 1));
    function();
    KEEP(0);
}

CALLED void left_out(void (*function)(void))
{
    function();
    KEEP(0);
}

CALLED void middlemen(void)
{
    for (volatile int round = 0; round < 10; round++) {
        if (!sigsetjmp(out, 0))
            fail();
        unseen(small, 1000 * round);
        if (!sigsetjmp(out, 0))
            unseen(fail, 1000 * round);
        large();
        if (!sigsetjmp(out, 0))
            unseen(fail, 8000);
        left_out(small);
        if (!sigsetjmp(out, 0))
            left_out(fail);
        left_out(large);
    }
}

CALLED void fail_in_scope(void)
{
    PROF_SCOPE("inner");
    jump();
}

CALLED void scopes(void)
{
    PROF_SCOPE("outer");
    for (volatile int round = 0; round < 10; round++) {
        if (!sigsetjmp(out, 0))
            fail_in_scope();
        small();
        if (!sigsetjmp(out, 0))
            fail_in_scope();
        PROF_SCOPE("small");
        large();
    }
}

CALLED void renamed(void)
{
    prof_thread_name("other");
    for (volatile int round = 0; round < 10; round++) {
        if (!sigsetjmp(out, 0))
            unseen(fail, 100000);
        small();
    }
}

CALLED void pause_inside(int depth)
{
    prof_pause();
    if (depth > 0)
        pause_inside(depth - 1);
    prof_resume();
    if (!sigsetjmp(out, 0))
        fail();
    small();
}

CALLED void pauses(void)
{
    for (volatile int round = 0; round < 10; round++) {
        pause_inside(1);
        large();
    }
}

CALLED void replace_process(void)
{
    execlp("true", "true", NULL);
    _exit(1);
}

CALLED void spawns(void)
{
    for (volatile int round = 0; round < 10; round++) {
        if (vfork() == 0)      /* NOLINT: vfork() is what is tested */
            replace_process(); /* NOLINT */
        wait(NULL);
        small();
    }
}

static void handle(int number)
{
    if (number == SIGUSR2)
        jump();
    small();
}

CALLED void interrupted(int number)
{
    raise(number);
    large();
}

static char *outer_stack;

CALLED void signals(void)
{
    char local_stack[STACK_SIZE];
    char *const stacks[] = {local_stack, outer_stack, malloc(STACK_SIZE)};
    struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    for (volatile int i = 0; i < 3; i++) {
        sigaltstack(&(stack_t){.ss_sp = stacks[i], .ss_size = STACK_SIZE}, NULL);
        interrupted(SIGUSR1);
        if (!sigsetjmp(out, 1))
            interrupted(SIGUSR2);
        small();
    }
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(stacks[2]);
}

static ucontext_t scheduler, coroutine;

static void body(void)
{
    if (!sigsetjmp(out, 0))
        fail();
    small();
}

static void never_ends(void)
{
    setcontext(&scheduler);
}

UNSEEN void run_on(char *stack, void (*function)(void))
{
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    coroutine.uc_link = &scheduler;
    makecontext(&coroutine, function, 0);
    swapcontext(&scheduler, &coroutine);
}

CALLED void resume(char *stack)
{
    run_on(stack, body);
    large();
}

static char *other_stacks[2];

CALLED void coroutines(void)
{
    char local_stack[STACK_SIZE];
    resume(local_stack);
    resume(other_stacks[0]);
    resume(other_stacks[1]);
}

static ucontext_t fibers[2];

CALLED void yield(int number)
{
    prof_fiber_switch(NULL);
    swapcontext(&fibers[number], &scheduler);
    prof_fiber_switch(&fibers[number]);
}

CALLED void task(int number)
{
    sigjmp_buf own;
    for (volatile int round = 0; round < 5; round++) {
        yield(number);
        if (!sigsetjmp(own, 0)) {
            memcpy(out, own, sizeof out);
            fail();
        }
        large();
    }
}

UNSEEN void start_fiber(int number)
{
    prof_fiber_switch(&fibers[number]);
    task(number);
    prof_fiber_end(&fibers[number]);
}

CALLED void switches(void)
{
    for (int i = 0; i < 2; i++) {
        getcontext(&fibers[i]);
        fibers[i].uc_stack = (stack_t){.ss_sp = other_stacks[i], .ss_size = STACK_SIZE};
        fibers[i].uc_link = &scheduler;
        makecontext(&fibers[i], (void (*)(void))start_fiber, 1, i);
    }
    for (volatile int turn = 0; turn < 12; turn++) {
        swapcontext(&scheduler, &fibers[turn % 2]);
        small();
    }
}

CALLED void freed_stack(void)
{
    for (int i = 0; i < 2; i++) {
        run_on(other_stacks[i], never_ends);
        munmap(other_stacks[i], STACK_SIZE);
        unseen(large, 16);
        small();
    }
}

UNSEEN void *run(void *name)
{
#define RUN_IF_NAMED(scenario)        \
    if (strcmp(name, #scenario) == 0) \
    scenario()
    char stack[STACK_SIZE];
    outer_stack = stack;
    RUN_IF_NAMED(siblings);
    RUN_IF_NAMED(one_call_site);
    RUN_IF_NAMED(recursion);
    RUN_IF_NAMED(too_deep);
    RUN_IF_NAMED(moving_stack);
    RUN_IF_NAMED(shared_frame);
    RUN_IF_NAMED(middlemen);
    RUN_IF_NAMED(scopes);
    RUN_IF_NAMED(renamed);
    RUN_IF_NAMED(pauses);
    RUN_IF_NAMED(spawns);
    RUN_IF_NAMED(signals);
    RUN_IF_NAMED(coroutines);
    RUN_IF_NAMED(switches);
    RUN_IF_NAMED(freed_stack);
    outer_stack = NULL;
    return NULL;
}

/* With a second argument it runs on a thread, whose stack is between the two other stacks. */
__attribute__((no_instrument_function)) int main(int argc, char **argv)
{
    const size_t part = 1 << 20;
    char *memory = mmap(NULL, 3 * part, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    other_stacks[0] = memory;
    other_stacks[1] = memory + 2 * part;
    if (argc == 2)
        return run(argv[1]) != NULL;
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory + part, part);
    return pthread_create(&thread, &attributes, run, argv[1]) || pthread_join(thread, NULL);
}
