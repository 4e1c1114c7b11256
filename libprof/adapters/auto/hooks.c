/* What -finstrument-functions calls. glibc has empty functions of these names; ours have a symbol
 * version of their own, so a plug-in finds them even in a host that has found glibc's. */
#include "adapters/auto/functions.h"

#define HOOK __attribute__((visibility("default")))

HOOK void __cyg_profile_func_enter(void *function, void *caller);
HOOK void __cyg_profile_func_exit(void *function, void *caller);

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    ProfTimedFunction *timed = prof_is_on_() ? prof_function_at(function, true) : NULL;
    if (timed)
        prof_private_function_begin(timed);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)caller;
    ProfTimedFunction *timed = prof_is_on_() ? prof_function_at(function, false) : NULL;
    if (timed)
        prof_site_end_(&timed->site);
}
