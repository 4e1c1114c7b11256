/* An open call whose frame is below the new one's need not be abandoned: the new one may be on
 * another stack, a signal handler's or a coroutine's. Nor need one that is above be alive. So this
 * looks for the new call's true caller, or for proof that a frame has been overwritten, and only
 * then falls back on comparing addresses. */
#include "adapters/auto/abandoned-calls.h"

#include "adapters/auto/return-address.h"

#define MAX_CHECKED_FRAMES 16
#define CHECKED_BITS 14

/* Goes through the open frames, from the innermost. */
typedef struct {
    unsigned index;
    uint64_t frame; /* 0 past the last */
    uintptr_t top;
    const ProfCall *call;
} Cursor;

static inline Cursor cursor_on(unsigned index, uint64_t frame)
{
    return (Cursor){index, frame, prof_frame_top(frame), prof_call_with_tag(prof_frame_tag(frame))};
}

static Cursor cursor_at(unsigned index)
{
    return cursor_on(index, prof_private_function_frame(index));
}

static Cursor next(Cursor open)
{
    return cursor_at(open.index + 1);
}

static bool is_inlined(const ProfCall *call)
{
    return call->shape.code != call->function->address;
}

static bool may_return_to(const ProfCall *open, void *call_site)
{
    return call_site && prof_call_find(open->function, open->pc, call_site);
}

/* For two calls with one top: whether `call` may be inlined in the other. */
static bool may_share_frame(const ProfCall *open, const ProfCall *call)
{
    return open->tag != call->tag && may_return_to(open, call->call_site) &&
           (is_inlined(call) || open->shape.code == call->shape.code);
}

static void abandon(unsigned count)
{
    if (count > 0)
        prof_private_functions_abandon(count, false);
}

/* `open` is the innermost call in the stack frame whose code is making `call`. If it is inlined it
 * may have been abandoned, and the stack cannot show that. But one place in the code is always
 * inside the same inlined functions, so the outermost that it has been seen in is the right one. */
static void settle_within_frame(ProfCall *call, uint64_t frame, Cursor open)
{
    abandon(open.index);
    uint64_t to_outer = prof_load(call->to_outer);
    bool is_known = to_outer != PROF_OUTER_IS_UNKNOWN;
    uint32_t expected = is_known ? prof_frame_tag(frame + to_outer) : 0;
    if (open.call->tag == expected || !prof_private_functions_are_all_recorded())
        return;

    /* Without a zone for the frame's own function, these may be of another call of it. */
    unsigned abandoned = 0;
    bool is_whole = false;
    for (Cursor each = cursor_at(0); each.top == open.top; each = next(each)) {
        abandoned = each.call->tag == expected ? each.index : abandoned;
        is_whole = !is_inlined(each.call);
    }
    if (is_whole && abandoned > 0)
        prof_private_functions_abandon(abandoned, true);
    else if (is_whole)
        prof_store(call->to_outer, open.frame - frame);
}

static inline bool is_overwritten(Cursor open, uintptr_t from)
{
    void *address = NULL;
    return prof_read_return_address(open.top, from, &address) && !may_return_to(open.call, address);
}

/* Which calls have been found inside which frames, and how far from them, with nothing abandoned.
 * An entry may be displaced at any time. */
static uint32_t checked[1 << CHECKED_BITS];

static uint64_t hash_of_check(const ProfCall *call, uint64_t frame, uint64_t outer)
{
    return prof_hash_word((uintptr_t)call, outer - frame);
}

#define CHECKED_SLOT(hash) checked[(hash) >> (64 - CHECKED_BITS)]

/* For a call through code that has no zones. Its first call after a jump overwrote the outermost
 * abandoned frame's return address; those of the frames inside may have survived. Returns how many
 * of the innermost frames are abandoned. */
static unsigned count_overwritten(const ProfCall *call, uint64_t frame, Cursor open)
{
    uintptr_t top = prof_frame_top(frame);
    uint64_t hash = hash_of_check(call, frame, open.frame);
    /* Past the limit on depth, every call would be at a new distance. */
    unsigned left = prof_private_functions_are_all_recorded() ? MAX_CHECKED_FRAMES : 1;
    unsigned count = open.index;
    for (; open.top > top && left > 0; open = next(open)) {
        if (is_overwritten(open, top))
            count = open.index + 1;
        else
            left--;
    }
    if (count == 0)
        prof_store(CHECKED_SLOT(hash), (uint32_t)hash);
    return count;
}

/* A program may keep a stack in a local array. */
static bool is_in_locals_of(Cursor open, uintptr_t top)
{
    return open.frame && top > open.top - open.call->shape.size;
}

/* Where no return address lies above it, a stack in a local array can start at its frame's top. */
static bool may_be_in_highest_local(Cursor open, const ProfCall *call)
{
    return !PROF_RETURN_ADDRESS_IS_AT_TOP && !prof_function_find_latest(call->caller) &&
           !may_return_to(open.call, call->call_site);
}

static bool is_caller(Cursor open, const ProfCall *call, uintptr_t top)
{
    return open.top > top && open.call->shape.code == call->caller;
}

static bool is_timed(void *code)
{
    const ProfFunction *function = prof_function_find_latest(code);
    return function && function->timed.site.name && !prof_load(function->timed.throttle.is_on);
}

/* If the code that makes the call is a timed function's, that function has a frame. Returns the
 * first that is its own or has the same top, or else `from`. */
static Cursor skip_to_caller(Cursor from, const ProfCall *call, uintptr_t top)
{
    if (!from.frame || from.top == top || is_caller(from, call, top) ||
        !(is_timed(call->caller) || (is_inlined(call) && is_timed(call->shape.code))) ||
        !prof_private_functions_are_all_recorded())
        return from;
    Cursor open = next(from);
    while (open.frame && open.top != top && !is_caller(open, call, top))
        open = next(open);
    return open.frame ? open : from;
}

static __attribute__((noinline)) void examine(ProfCall *call, uint64_t frame, Cursor open)
{
    uintptr_t top = prof_frame_top(frame), highest_below = 0;
    for (; open.frame && open.top < top; open = next(open))
        highest_below = open.top;
    open = skip_to_caller(open, call, top);

    if (open.top == top) {
        if (may_be_in_highest_local(open, call))
            return;
        Cursor innermost_alive = open;
        for (; open.top == top; open = next(open))
            if (!may_share_frame(open.call, call))
                innermost_alive = next(open);
        if (innermost_alive.top == top) {
            settle_within_frame(call, frame, innermost_alive);
            return;
        }
        highest_below = 0;
    }
    if (is_caller(open, call, top)) {
        settle_within_frame(call, frame, open);
        return;
    }
    unsigned count = open.top > top ? count_overwritten(call, frame, open) : open.index;
    if (count > open.index || !highest_below ||
        (!is_in_locals_of(open, top) && prof_private_is_up_the_stack(highest_below, top)))
        abandon(count);
}

void prof_end_abandoned_calls(ProfCall *call, uint64_t frame, uint64_t innermost)
{
    Cursor open = cursor_on(0, innermost);
    uint64_t hash = hash_of_check(call, frame, innermost);
    if (open.top <= prof_frame_top(frame) || prof_load(CHECKED_SLOT(hash)) != (uint32_t)hash ||
        is_overwritten(open, prof_frame_top(frame)))
        examine(call, frame, open);
}
