/* Turns one segment's nodes, ticks and events into a history's series, timestamps and calls. The
 * functions that touch the history need it locked. */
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

/* `first_start` is the history's timestamp 0, in Unix ns. */
ProfEventDecoder prof_event_decoder_start(ProfHistory *history, guint run_number,
                                          ProfSegmentView *view, const ProfRun *run,
                                          uint64_t first_start);

/* The program refines its tick rate as it runs. The new rate holds from `now` (in ticks) on, so
 * that no earlier event moves. */
void prof_event_decoder_set_rate(ProfEventDecoder *decoder, uint64_t rate, uint64_t now);

ProfTimestamp prof_event_decoder_timestamp(const ProfEventDecoder *decoder, uint64_t ticks);
ProfInterval prof_event_decoder_interval(const ProfEventDecoder *decoder, const ProfSeries *series,
                                         const ProfEvent *event);

/* Returns (transfer none) the series of a segment's node, which is added if it is new. NULL if
 * there is no such node. */
ProfSeries *prof_event_decoder_series(ProfEventDecoder *decoder, ProfRef ref);

/* Adds one event to the history. */
void prof_event_decoder_add(ProfEventDecoder *decoder, ProfLane *lane, ProfSeries *series,
                            const ProfEvent *event);

/* The quick way to add the next events of `copy`. It stops at the first that needs
 * prof_event_decoder_add(), such as any that is not a short call of a known zone. */
void prof_event_decoder_add_plain_zones(const ProfEventDecoder *decoder, ProfLane *lane,
                                        ProfRingCopy *copy);
