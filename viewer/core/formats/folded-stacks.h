/* Folded stacks, as flamegraph.pl reads them: a line for each path, with its self time in ns. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <stdio.h>

void prof_folded_stacks_write(FILE *out, const ProfSnapshot *snapshot);
