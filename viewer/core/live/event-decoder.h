/* Turns one segment's nodes, ticks and events into a history's series, moments and calls. What
 * touches the history needs it locked. */
#pragma once

#include "core/history/history.h"
#include "snapshot/read/ring-reader.h"

typedef struct {
    ProfHistory *history;
    guint run_number;
    ProfSegmentView *view;
    uint64_t anchor_ticks, rate;
    ProfTimestamp anchor;
} ProfEventDecoder;

/* `first_start` is the history's moment 0, in Unix ns. */
ProfEventDecoder prof_event_decoder_start(ProfHistory *history, guint run_number,
                                          ProfSegmentView *view, const ProfRun *run,
                                          uint64_t first_start);

/* The program refines its rate. Each new one holds from `now` on, so no event moves. */
void prof_event_decoder_set_rate(ProfEventDecoder *decoder, uint64_t rate, uint64_t now);

ProfTimestamp prof_event_decoder_timestamp(const ProfEventDecoder *decoder, uint64_t ticks);
ProfInterval prof_event_decoder_interval(const ProfEventDecoder *decoder, const ProfSeries *series,
                                         const ProfEvent *event);

/* Adds it if it is new. NULL if there is no such node. */
ProfSeries *prof_event_decoder_series(ProfEventDecoder *decoder, ProfRef ref);

void prof_event_decoder_add(ProfEventDecoder *decoder, ProfLane *lane, ProfSeries *series,
                            const ProfEvent *event);

/* The same for a copy's next events, for as long as they are zones of the usual kind. */
void prof_event_decoder_add_plain_zones(const ProfEventDecoder *decoder, ProfLane *lane,
                                        ProfRingCopy *copy);
