/* Printing, saving and querying from inside the program: the one place where the writing side uses
 * the reading side. */
#pragma once

#include <stdbool.h>

/* Honours PROF_PRINT and PROF_CSV. False if the segment is still needed: a file was wanted, and
 * could not be written or will not open again. */
bool prof_read_out_at_exit(bool is_forked_child);
