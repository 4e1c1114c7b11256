/* A chart with a bar for each group of threads and each device, which divides the wall time. */
#pragma once

#include <gtk/gtk.h>

#define PROF_TYPE_WALL_BARS prof_wall_bars_get_type()
G_DECLARE_FINAL_TYPE(ProfWallBars, prof_wall_bars, PROF, WALL_BARS, GtkWidget)

/* It keeps a reference to `rows` (element-type ProfWallTime). */
void prof_wall_bars_show(ProfWallBars *self, GArray *rows);

/* The time that the whole width stands for. */
double prof_wall_bars_get_scale(ProfWallBars *self);

/* Returns (transfer full) markup that names the colours in use. */
char *prof_wall_bars_dup_legend(ProfWallBars *self);
