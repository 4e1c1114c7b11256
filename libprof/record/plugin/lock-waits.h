/* Counts the host's waits for locks, each as its zone's metric and as a tally by its holder: see
 * ProfPreloadApi and PROF_KIND_LOCK. */
#pragma once

#include "record/plugin/preload-api.h"

ProfLockHolder prof_lock_waits_as_holder(void);
void prof_lock_waits_count(uint64_t began, ProfLockHolder holder);
