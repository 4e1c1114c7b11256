/* GTK's list views lose their scroll position when rows are sorted again. So the table's model
 * holds blank slots that never move, and each cell shows the view node at its slot's position. */
#pragma once

#include <gio/gio.h>

/* If few rows have changed, adds and removes slots at those rows' positions, so that what is on
 * screen stays in place. */
void prof_table_slots_follow(GListStore *slots, const GPtrArray *old_rows,
                             const GPtrArray *new_rows);

/* Moves the number of slots towards `row_count`, by one frame's worth. True once they are equal. */
gboolean prof_table_slots_approach(GListStore *slots, guint row_count);
