/* The table's rows as a spreadsheet pastes them. */
#pragma once

#include "core/view/view-nodes.h"

/* A row of titles comes first. Cells have tabs between them, and are plain numbers in the metric's
 * unit. `columns` has a bit for each ProfColumn. */
char *prof_table_rows_as_text(ProfViewNode *const *rows, guint count, uint32_t columns);
