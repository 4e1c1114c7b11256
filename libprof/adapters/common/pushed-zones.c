#include "adapters/common/pushed-zones.h"

#include "adapters/common/adapter.h"

#include <string.h>

typedef struct {
    const void *domain;
    uint64_t token;
    int level;
} Pushed;

/* All domains share it, in the order of their pushes. */
typedef struct {
    int count;
    unsigned too_deep;
    Pushed all[PROF_MAX_DEPTH];
} Stack;

static _Thread_local Stack own_stack;

/* Keeps the compiler from looking the variable up again at each use, which takes a call. */
static inline Stack *get_stack(void)
{
    Stack *stack = &own_stack;
    __asm__("" : "+r"(stack));
    return stack;
}

static inline int find_top(const Stack *stack, const void *domain)
{
    int at = stack->count - 1;
    while (at >= 0 && stack->all[at].domain != domain)
        at--;
    return at;
}

int prof_push_zone(const void *domain, const char *name)
{
    Stack *stack = get_stack();
    if (stack->count == PROF_MAX_DEPTH) {
        stack->too_deep++;
        prof_connected_adapter->count_loss(PROF_LOSS_TOO_DEEP, NULL);
        return -1;
    }
    int outer = find_top(stack, domain);
    Pushed *pushed = &stack->all[stack->count++];
    pushed->domain = domain;
    pushed->level = outer < 0 ? 0 : stack->all[outer].level + 1;
    pushed->token = prof_connected_adapter->begin(name, NULL);
    return pushed->level;
}

int prof_pop_zone(const void *domain, const char *call)
{
    Stack *stack = get_stack();
    if (stack->too_deep > 0) {
        stack->too_deep--;
        return -1;
    }
    int at = find_top(stack, domain);
    if (at < 0) {
        prof_connected_adapter->count_loss(PROF_LOSS_STRAY_END, call);
        return -1;
    }
    prof_connected_adapter->end(stack->all[at].token);
    int level = stack->all[at].level;
    if (at < --stack->count)
        memmove(&stack->all[at], &stack->all[at + 1], (size_t)(stack->count - at) * sizeof(Pushed));
    return level;
}
