/* What /proc says of a process and its threads. */
#pragma once

#include "core/sampling/record.h"

#include <errno.h>

/* Returns (nullable) the text of /proc/PID/task/TID/`name`. */
char *prof_proc_dup_text(int pid, int tid, const char *name, gsize *length);

/* Returns (nullable) the thread's name. */
char *prof_proc_dup_name(int pid, int tid);

/* False if the thread has ended. One that is waiting for a processor reads as running. */
gboolean prof_proc_read_state(int pid, int tid, ProfThreadState *state);

/* Returns (element-type int) its threads' ids. */
GArray *prof_proc_list_threads(int pid);

gboolean prof_proc_is_alive(int pid);

static inline gboolean prof_proc_has_thread(int pid, int tid)
{
    return syscall(SYS_tgkill, pid, tid, 0) == 0 || errno == EPERM;
}

/* Adds a record like `fields` for each mapping of code in the text of /proc/PID/maps. */
void prof_proc_add_mappings(GPtrArray *records, ProfRecord fields, const char *maps);
