/* Starts the run: one process's recording, with its segment. It starts at first use, and afresh in
 * a forked child. */
#pragma once

#include "record/thread/hot-path.h"
#include "segment/layout.h"

/* Starts the run if need be. False if nothing is to be recorded. It keeps errno. */
bool prof_run_start(void);

/* What a public call returns when the run did not start: under PROF_OFF that is no error. */
int prof_run_error(void);

static inline bool prof_run_has_started(void)
{
    return prof_acquire(prof_hot_path.has_run);
}

/* Whether this is a child process that has its parent's segment, and may not start a run. */
bool prof_run_is_parents(void);

/* For the exit handler. A run that starts later gets no file, since nobody would remove it. */
void prof_run_note_exit(void);

/* Lets a child whose parent had a run start its own. Without this it records nothing. */
void prof_run_forget(void);

#define PROF_SYSTEM_NAME_SIZE 16

/* What the system calls the process's first thread. */
extern ProfRef prof_main_thread_name;
