#include "core/diff/change.h"

#include <math.h>

void prof_change_free(ProfChange *change)
{
    for (ProfSide side = 0; side < PROF_SIDES; side++)
        g_clear_pointer(&change->sides[side].runs, g_array_unref);
    g_free(change->path);
    g_free(change->old_path);
    for (ProfNameForm form = 0; form < PROF_FORMS; form++)
        g_free(change->short_paths[form]);
    g_free(change);
}

void prof_change_move_base(ProfChange *from, ProfChange *to)
{
    to->sides[PROF_SIDE_BASE] = from->sides[PROF_SIDE_BASE];
    to->old_path = g_strdup(from->path);
    from->sides[PROF_SIDE_BASE] = (ProfDiffSide){0};
}

static gboolean is_empty(gpointer key G_GNUC_UNUSED, gpointer change, gpointer data G_GNUC_UNUSED)
{
    return !prof_change_has_side(change, PROF_SIDE_BASE) &&
           !prof_change_has_side(change, PROF_SIDE_NEW);
}

void prof_changes_remove_empty(GHashTable *changes)
{
    g_hash_table_foreach_remove(changes, is_empty, NULL);
}

double prof_change_in(const ProfChange *change, ProfDiffFigure figure)
{
    const ProfRunStats *base = &change->sides[PROF_SIDE_BASE].stats[figure],
                       *new = &change->sides[PROF_SIDE_NEW].stats[figure];
    if (base->runs == 0 || new->runs == 0)
        return NAN;
    return new->mean == base->mean ? 0 : (new->mean - base->mean) / fabs(base->mean);
}

double prof_change_noise(const ProfChange *change, ProfDiffFigure figure)
{
    return prof_noise_towards(change->noises[figure], prof_change_in(change, figure));
}

static double whole_of(const ProfChange *change, ProfSide side)
{
    return prof_change_figure(change, side, PROF_FIGURE_TOTAL) +
           prof_change_figure(change, side, PROF_FIGURE_OPEN);
}

double prof_change_in_a_run(const ProfChange *change)
{
    return whole_of(change, PROF_SIDE_NEW) - whole_of(change, PROF_SIDE_BASE);
}
