/* What -finstrument-functions calls. glibc has empty functions of these names; ours have a symbol
 * version of their own, so a plug-in finds them even in a host that has found glibc's. */
#include "adapters/auto/abandoned-calls.h"

#define HOOK __attribute__((visibility("default")))
#define NOINLINE static __attribute__((noinline))

#define SKIPS_PER_CHANCE 16381 /* a prime, so that each function of a loop gets its turn */

HOOK void __cyg_profile_func_enter(void *address, void *call_site);
HOOK void __cyg_profile_func_exit(void *address, void *call_site);

/* The hooks themselves deal only with known functions of the program, and leave the rest to
 * functions that they jump to. That way they save hardly any registers. */

static inline bool is_throttled(const ProfFunction *function)
{
    return __builtin_expect(prof_load(function->timed.throttle.is_on), 0);
}

static inline bool skips_call(const ProfFunction *function)
{
    return is_throttled(function) && !prof_private_function_is_innermost(&function->timed);
}

NOINLINE void begin_unexpected(ProfCall *call, uint64_t frame, uint64_t innermost)
{
    prof_end_abandoned_calls(call, frame, innermost);
    prof_private_function_begin(&call->function->timed, frame, 0);
}

NOINLINE void begin(ProfCall *call, uintptr_t stack_pointer, uintptr_t frame_pointer)
{
    uintptr_t top = prof_frame_shape_top(call->shape, stack_pointer, frame_pointer);
    uint64_t frame = prof_frame_make(top, call->tag);
    uint64_t unexpected = prof_private_function_begin(&call->function->timed, frame,
                                                      frame + prof_load(call->to_outer));
    if (unexpected)
        begin_unexpected(call, frame, unexpected);
}

NOINLINE void begin_throttled(ProfCall *call, uintptr_t stack_pointer, uintptr_t frame_pointer)
{
    if (!skips_call(call->function)) {
        begin(call, stack_pointer, frame_pointer);
        return;
    }
    static __attribute__((tls_model("initial-exec"))) _Thread_local unsigned skips;
    if (++skips < SKIPS_PER_CHANCE)
        return;
    skips = 0;
    /* Looking for open calls is slow, so it is done ever more rarely. */
    uint32_t count = prof_add(call->function->chances, 1);
    if ((count & (count - 1)) == 0 && !prof_private_function_is_open(&call->function->timed))
        prof_function_ignore(call->function);
}

NOINLINE void begin_slowly(void *address, void *call_site, void *pc, uintptr_t stack_pointer,
                           uintptr_t frame_pointer)
{
    ProfFunction *function = prof_function_find(address);
    if (!function)
        function = prof_function_add(address);
    if (!function || !function->timed.site.name || skips_call(function))
        return;
    ProfCall *call = prof_call_find(function, pc, call_site);
    if (!call)
        call = prof_call_add(function, &(ProfEntry){pc, call_site, stack_pointer, frame_pointer});
    if (call && call->tag)
        begin(call, stack_pointer, frame_pointer);
    else
        prof_private_function_begin(&function->timed, 0, 0);
}

static inline bool is_ignored(void *address)
{
    return __builtin_expect(prof_load(*prof_ignored_slot(address)) == address, 1);
}

static inline bool is_left_out(const ProfFunction *function)
{
    return function && !function->library && !function->timed.site.name;
}

void __cyg_profile_func_enter(void *address, void *call_site)
{
    if (is_ignored(address) || !prof_is_on_())
        return;
    void *pc = __builtin_return_address(0);
    uintptr_t stack_pointer = (uintptr_t)__builtin_dwarf_cfa();
    uintptr_t frame_pointer = *(uintptr_t *)__builtin_frame_address(0);
    ProfCall *call = prof_call_find_quickly(address, pc, call_site);
    if (call && is_throttled(call->function))
        begin_throttled(call, stack_pointer, frame_pointer);
    else if (call)
        begin(call, stack_pointer, frame_pointer);
    else if (!is_left_out(prof_function_find_latest(address)))
        begin_slowly(address, call_site, pc, stack_pointer, frame_pointer);
}

NOINLINE void end_slowly(ProfFunction *latest, uint64_t lowest_frame)
{
    ProfFunction *function = latest->library ? prof_function_find(latest->address) : latest;
    if (function && function->timed.site.name && !skips_call(function))
        prof_private_function_end(&function->timed, lowest_frame);
}

void __cyg_profile_func_exit(void *address, void *call_site)
{
    ProfFunction *function =
        !is_ignored(address) && prof_is_on_() ? prof_function_find_latest(address) : NULL;
    if (!function || is_left_out(function))
        return;
    /* The function's top is above our own, unless it gave up its frame and jumped here. */
    bool has_jumped = __builtin_return_address(0) == call_site;
    uint64_t lowest_frame =
        prof_frame_make((uintptr_t)__builtin_dwarf_cfa() + (has_jumped ? 0 : 16), 0);
    if (function->library || is_throttled(function))
        end_slowly(function, lowest_frame);
    else
        prof_private_function_end(&function->timed, lowest_frame);
}
