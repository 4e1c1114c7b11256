/* GTK's list views lose their scroll position when rows are sorted again. So the table's model
 * holds blank slots that never move, and each cell shows whichever item has its position now. */
#pragma once

#include <gio/gio.h>

/* Slots come and go where rows do, so that what is on screen stays in place. */
void prof_table_slots_fit(GListStore *slots, const GPtrArray *old_rows, const GPtrArray *new_rows);
