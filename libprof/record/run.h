/* The life of a run: it starts at first use, starts afresh in a forked child, and ends at exit. */
#pragma once

#include "record/hot-path.h"

/* False if nothing is to be recorded. It keeps errno. */
bool prof_run_start(void);

/* What a call returns when the run did not start: under PROF_OFF that is no error. */
int prof_run_refusal(void);

static inline bool prof_run_has_started(void)
{
    return prof_acquire(prof_hot_path.has_run);
}

/* In a forked child. */
void prof_run_note_fork(void);

/* Lets a child whose parent had a run start its own. Without this it records nothing. */
void prof_run_forget(void);
