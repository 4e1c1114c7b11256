/* Finds the macros that a program's source defines, since tuners vary those as well as options.
 *
 * The result is one word, such as "WGS:64,real:unsigned%20int,FAST". It is read without evaluating
 * any #if, so the macros that are surely defined come first, and the others fill the room left. */
#pragma once

#include <stddef.h>

#define PROF_DEFINES_SIZE 1024

/* The parameters are those of clCreateProgramWithSource(). */
void prof_defines_find(char defines[PROF_DEFINES_SIZE], unsigned count, const char **strings,
                       const size_t *lengths);

/* Appends those of `more` that `defines` lacks, as far as they fit. */
void prof_defines_append(char defines[PROF_DEFINES_SIZE], const char *more);
