/* Reads files on a thread of its own, and offers a follower the result. */
#pragma once

#include "core/session/view-worker.h"

typedef struct {
    GPtrArray *paths;
    char *name; /* of the file, or such as "4 files" */
    ProfJob *job;
    ProfHistory *history;
    ProfFollower *follower;
    GThread *thread;

    /* These two are ready once there is a view model. */
    GPtrArray *notices;
    gboolean has_events;
} ProfOpening;

ProfOpening *prof_opening_start(GPtrArray *paths, ProfHistory *history, ProfFollower *follower);
void prof_opening_free(ProfOpening *opening);
