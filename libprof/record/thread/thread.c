#include "record/thread/thread.h"

_Thread_local ProfThread prof_thread = {.gate = PROF_GATE_CLOSED};
