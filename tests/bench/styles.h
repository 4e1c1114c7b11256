/* libprof's other ways to make a zone, as ShapeFuncs. The first four are SHAPE_NESTED. */
#pragma once

long nested_by_name(long zones);
long nested_with_cpu_time(long zones);
long nested_while_paused(long zones);
long nested_by_name_while_paused(long zones);

long tasks_under_a_path(long zones);

/* Each zone is suspended once, among a thousand fibers: two switches. */
long zones_in_fibers(long zones);

/* Calls of an empty function, through libprof-auto. The second needs PROF_EXCLUDE=left_out. */
long instrumented_functions(long zones);
long excluded_functions(long zones);

/* The same calls with no profiler. */
long empty_functions(long zones);
