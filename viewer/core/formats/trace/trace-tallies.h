/* Writes the figures that no event gives, such as failed calls and devices' busy time. */
#pragma once

#include "core/formats/trace/trace-json.h"

/* An array, with an object for each tally. */
void prof_trace_write_tallies(ProfTraceJson *json, const ProfSnapshot *snapshot);
