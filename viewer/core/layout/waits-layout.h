/* Computes the boxes in a lane's band of waits. The caller must hold the history's lock. */
#pragma once

#include "core/history/waits.h"
#include "core/layout/timeline-layout.h"

/* Columns of pixels that look alike. */
typedef struct {
    float left, right;
    float runnable, blocked; /* shares of each column's time */
} ProfWaitsBox;

/* Returns (transfer full) (element-type ProfWaitsBox) the boxes from the left. */
GArray *prof_waits_lay_out(const ProfHistory *history, const ProfLane *lane,
                           const ProfTimeScale *scale);

/* The time that the column at `x` stands for. */
ProfInterval prof_waits_column_at(const ProfTimeScale *scale, double x);
