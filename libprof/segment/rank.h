/* The rank that a parallel job's launcher gives a process, through its environment. */
#pragma once

#include <stdint.h>

/* Returns NULL if the variable is unset or empty. */
typedef const char *ProfVariableGetter(const char *name, void *data);

/* Each returns -1 for none. */
int32_t prof_rank_parse(const char *value);
int32_t prof_rank_find(ProfVariableGetter *get, void *data);
