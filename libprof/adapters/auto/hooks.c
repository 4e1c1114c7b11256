/* What -finstrument-functions calls. glibc has empty functions of these names; ours have a symbol
 * version of their own, so a plug-in finds them even in a host that has found glibc's. */
#include "adapters/auto/functions.h"

#define HOOK __attribute__((visibility("default")))

HOOK void __cyg_profile_func_enter(void *function, void *caller);
HOOK void __cyg_profile_func_exit(void *function, void *caller);

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    ProfSite_ *site = prof_is_on_() ? prof_function_site(function, true) : NULL;
    if (site)
        prof_site_begin_(site);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)caller;
    ProfSite_ *site = prof_is_on_() ? prof_function_site(function, false) : NULL;
    if (site)
        prof_site_end_(site);
}
