#include "record/thread/own-work.h"

_Thread_local bool prof_is_in_own_work;
