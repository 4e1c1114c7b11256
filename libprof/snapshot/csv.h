#pragma once

#include "snapshot/snapshot.h"

#include <stdio.h>

/* Writes the snapshot as docs/csv.md describes it, whatever the locale. Returns 0 or -ENOMEM;
 * the caller checks the stream for errors. */
int prof_csv_write(FILE *out, const ProfSnapshot *snapshot);
