/* The text reports. Both return 0 or -ENOMEM; the caller checks the stream for errors. */
#pragma once

#include "snapshot/snapshot.h"

#include <stdio.h>

/* The call trees, in first-call order. */
int prof_report_write_tree(FILE *out, const ProfSnapshot *snapshot);

/* One row for each name, largest total first. */
int prof_report_write_table(FILE *out, const ProfSnapshot *snapshot);
