/* Works out which open calls will never return, because of longjmp(), vfork() or an exception in
 * code built by clang. See record/zones/function-frames.h for frames and their tops. */
#pragma once

#include "adapters/auto/calls.h"

/* Ends the zones of those that `call`, which is beginning with `frame`, shows to be abandoned.
 * `innermost` is the innermost open frame. It also notes in `call` what it expects to find open
 * next time. */
void prof_end_abandoned_calls(ProfCall *call, uint64_t frame, uint64_t innermost);
