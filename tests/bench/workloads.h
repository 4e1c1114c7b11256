/* Each makes `zones` empty zones, a multiple of 1,000. */
#pragma once

/* The floor: no zones, only the two counter reads that each would need. */
void workload_floor(long zones);

/* Four zones, nested three deep. */
void workload_nested(long zones);
void workload_nested_by_name(long zones);
void workload_nested_with_cpu_time(long zones);

/* Calls of an empty function, through libprof-auto. The second needs PROF_EXCLUDE=left_out. */
void workload_functions(long zones);
void workload_excluded_functions(long zones);

/* 1,000 children of one parent, begun by one loop. */
void workload_children_in_a_loop(long zones);

/* The same as 1,000 PROF_SCOPE lines, which adds the caller's own cache and branch misses. */
void workload_children_written_out(long zones);
