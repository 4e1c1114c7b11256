/* Formats the table's rows as text to paste into a spreadsheet. */
#pragma once

#include "core/view/view-nodes.h"

/* Returns (transfer full) a line of titles and then a line for each row. Cells are separated by
 * tabs, and are plain numbers in the metric's unit. `columns` has a bit for each ProfColumn. */
char *prof_table_rows_as_text(ProfViewNode *const *rows, guint count, uint32_t columns);
