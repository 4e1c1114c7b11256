/* Iterates over the calls of a row that have not ended. */
#pragma once

#include "core/history/history.h"

/* Gets the next open call, as if it ended at its run's present. `*place` starts as 0. The history
 * must be locked. */
static inline gboolean prof_open_calls_next(const ProfHistory *history, const ProfRow *row,
                                            guint *place, ProfRowEvent *call)
{
    while (*place < row->lane->open_zones->len) {
        ProfOpenZone zone = g_array_index(row->lane->open_zones, ProfOpenZone, (*place)++);
        const ProfSeries *series = history->series->pdata[zone.series];
        if (series->row == row && prof_open_zone_is_current(zone, row->last_end)) {
            ProfTimestamp now = ((ProfHistoryRun *)history->runs->pdata[row->lane->run])->now;
            *call = (ProfRowEvent){.end = now, .ns = now - zone.begin, .series = zone.series};
            return TRUE;
        }
    }
    return FALSE;
}
