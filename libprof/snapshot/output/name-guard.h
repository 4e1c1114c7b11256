/* Keeps two runs from taking one file name in silence, as ranks do that cannot tell their numbers.
 * A file that was written before a process started is an earlier run's, and is simply replaced. One
 * that was written since is moved to NAME.1, NAME.2 and so on, however close the two saves are. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t started_at; /* of this process, in ns since 1970 */
    const char *run_id;  /* (nullable) a CSV file that has it is this process's own earlier save */
    void (*on_moved)(const char *path, const char *moved_to);
} ProfNameGuard;

/* Guards every later save of this process. `guard` is (transfer none), or NULL for none. */
void prof_name_guard_set(const ProfNameGuard *guard);

/* As rename(), for the last step of a save. */
int prof_name_guard_rename(const char *finished, const char *path);
