#include "adapters/auto/frame-shape.h"

#include <dlfcn.h>
#include <unwind.h>

typedef struct {
    const ProfEntry *entry;
    void *code;
    uintptr_t top;
} Unwinding;

/* The unwinder gives a frame's top when it has come to the caller's. It goes no further. */
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    Unwinding *unwinding = data;
    uintptr_t pc = _Unwind_GetIP(context);
    if (unwinding->code) {
        if (pc == (uintptr_t)unwinding->entry->call_site)
            unwinding->top = _Unwind_GetCFA(context);
        return _URC_END_OF_STACK;
    }
    if (pc == (uintptr_t)unwinding->entry->pc)
        unwinding->code = (void *)_Unwind_GetRegionStart(context);
    return _URC_NO_REASON;
}

/* alloca() and extra alignment move the stack pointer by varying amounts. Such a function has a
 * frame pointer, to a pair of the caller's frame pointer and the return address. */
__attribute__((no_sanitize_address)) static uint32_t
offset_from_frame_pointer(const ProfEntry *entry, uintptr_t top)
{
    const uintptr_t pair = 2 * sizeof(void *), at = entry->frame_pointer;
    /* Only the low bits of the return address: aarch64 may sign it. */
    if (at < entry->stack_pointer || at > top - pair || at % sizeof(void *) != 0 ||
        (uint32_t)((const uintptr_t *)at)[1] != (uint32_t)(uintptr_t)entry->call_site)
        return 0;
#if defined(__x86_64__)
    /* After aligning the stack, gcc makes a copy of the pair, which then stands for the top. */
    return at + pair == top || (at + pair) % 32 == 0 ? pair : 0;
#else
    return (uint32_t)(top - at);
#endif
}

/* A stack that was set up by hand may end in any address, and the unwinder would read from it. */
static bool is_in_a_module(void *address)
{
    struct dl_find_object found;
    return _dl_find_object(address, &found) == 0;
}

ProfFrameShape prof_frame_shape_measure(const ProfEntry *entry)
{
    Unwinding unwinding = {.entry = entry};
    if (is_in_a_module(entry->call_site))
        _Unwind_Backtrace(visit_frame, &unwinding);
    uintptr_t size = unwinding.top - entry->stack_pointer;
    if (unwinding.top <= entry->stack_pointer || size > UINT32_MAX || unwinding.top % 16 != 0)
        return (ProfFrameShape){0};
    return (ProfFrameShape){(uint32_t)size, offset_from_frame_pointer(entry, unwinding.top),
                            unwinding.code};
}

void *prof_frame_code_at(void *call_site)
{
    return _Unwind_FindEnclosingFunction(call_site);
}
