/* GTK's list views lose their scroll position when rows are sorted again. So the table's model
 * holds blank slots that never move, and each cell shows whichever view node has its position now.
 */
#pragma once

#include <gio/gio.h>

/* For a small change, slots come and go where rows do, so that what is on screen stays in place. */
void prof_table_slots_follow(GListStore *slots, const GPtrArray *old_rows,
                             const GPtrArray *new_rows);

/* Takes the number of slots a frame's work nearer to that of the rows. True once they are equal. */
gboolean prof_table_slots_approach(GListStore *slots, guint row_count);
