/* Joins a trace's begins and ends into calls. */
#pragma once

#include "core/formats/import/trace-events.h"

/* Drains `edges` into `all`. A zone with no end stays open until the trace's; `*unended` gets how
 * many other begins had none. */
gboolean prof_pair_events(ProfEventSorter *edges, ProfTraceEvents *all, uint64_t *unended,
                          GError **error);
