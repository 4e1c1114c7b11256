/* What scenarios have in common. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* Starts a thread and joins it. */
void run_thread(void *(*function)(void *), void *data);
void run_thread_with_stack(void *(*function)(void *), void *data, size_t stack_size);

/* One call each of "zone 0", "zone 1" and so on. */
void record_names(int count);

/* `count` zones at the end of one path of 500 long names. The CSV has about 120 MiB, and half a MiB
 * more for each. */
#define LONG_PATHS_PAST_CSV_LIMIT 300
void record_long_paths(int count);

/* Fails unless the child exits with status 0. */
void await_child(pid_t child);

/* A file in the test's folder that both sides map, and that outlives a kill. Starts as zeroes. */
#define TALLIES_SIZE 4096
void *map_tallies(void);

/* The path of the calling process's own segment. */
char *dup_own_segment_path(void);
