/* Fibers made with ucontext, each with zones of its own. */
#include <prof.h>
#include <ucontext.h>
#include <unistd.h>

#define FIBERS 3

static ucontext_t scheduler, fibers[FIBERS];
static char stacks[FIBERS][64 << 10];

static void serve(int number)
{
    PROF_FUNCTION();
    for (int turn = 0; turn < 2; turn++) {
        usleep(1000);
        swapcontext(&fibers[number], &scheduler);
    }
}

static void create(int number)
{
    getcontext(&fibers[number]);
    fibers[number].uc_stack = (stack_t){.ss_sp = stacks[number], .ss_size = sizeof *stacks};
    fibers[number].uc_link = &scheduler;
    makecontext(&fibers[number], (void (*)(void))serve, 1, number);
}

static void resume(ucontext_t *fiber)
{
    prof_fiber_switch(fiber);
    swapcontext(&scheduler, fiber);
    prof_fiber_switch(NULL);
}

int main(void)
{
    for (int i = 0; i < FIBERS; i++)
        create(i);
    for (int i = 0; i < 3 * FIBERS; i++)
        resume(&fibers[i % FIBERS]);
    for (int i = 0; i < FIBERS; i++)
        prof_fiber_end(&fibers[i]);
}
