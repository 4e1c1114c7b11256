/* Joins a trace's begins and ends into calls. */
#pragma once

#include "core/formats/import/event-sorter.h"

/* Drains `edges`, and gives `take` each call. A zone with no end is an open call until `end`. Any
 * other begin or end with no partner is given as it is. */
gboolean prof_pair_events(ProfEventSorter *edges, int64_t end, ProfTraceEventFunc take,
                          gpointer data, GError **error);
