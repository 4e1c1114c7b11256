/* Planted programs: each scenario has a fault, and with REPAIRED set it is its repaired twin. */
#pragma once

#include "support/cli.h"
#include "support/json.h"
#include "support/program.h"

static inline gboolean is_repaired(void)
{
    return g_getenv("REPAIRED") != NULL;
}

typedef struct {
    const char *scenario, *id;
    const char *with;     /* for prof-cli run */
    const char *path;     /* (nullable) */
    const char *evidence; /* a regular expression */
} Planted;

/* Returns (transfer full) the array that `prof-cli findings --json` prints. */
Json *read_findings(const char *sources);

/* Adds a test for each: the program gets that finding first, from any file, and its twin does not.
 */
void test_add_planted(const Planted *all, size_t count);
