/* Follows live segments on two threads of its own: one takes readings, and one drains the rings,
 * which must not wait for a large reading. Both rest while the programs record nothing. */
#pragma once

#include "core/arranger.h"

typedef struct ProfFollower ProfFollower;

typedef struct {
    ProfReading *reading; /* or NULL. While paused, one comes only for a new lens */
    ProfRunState state;
    gboolean has_new_events;
    gboolean outlives_its_file; /* the segment was cut short, so the last whole take stays */
} ProfNews;

/* Called in the default main context. */
typedef void (*ProfFollowerFunc)(const ProfNews *news, gpointer user_data);

/* It adds to the history and to the items, which it borrows. */
ProfFollower *prof_follower_new(ProfHistory *history, ProfItems *items, ProfFollowerFunc on_news,
                                gpointer user_data);
void prof_follower_free(ProfFollower *follower);

/* Call one of these two, once. The second follows every segment that a launched command makes. */
gboolean prof_follower_start(ProfFollower *follower, const char *path, GError **error);
void prof_follower_start_in_folder(ProfFollower *follower, const char *folder);
void prof_follower_command_ended(ProfFollower *follower);

void prof_follower_set_paused(ProfFollower *follower, gboolean paused);
void prof_follower_set_lens(ProfFollower *follower, const ProfLens *lens);
