/* Follows live segments on two threads of its own: one takes readings, and one drains the rings,
 * which must not wait for a large view model. Both rest while the programs record nothing. For
 * files and links, it makes readings of the takes that it is offered. */
#pragma once

#include "core/view/view-builder.h"

typedef struct ProfFollower ProfFollower;

typedef struct {
    ProfViewModel *model; /* or NULL. While paused, one comes only for a new options */
    ProfRunState state;
    gboolean has_new_events;
    gboolean outlives_its_file; /* the segment was cut short or is gone, so the last take stays */
    GError *error;              /* why there will never be a view model; or NULL */
} ProfNews;

/* Called in the default main context. */
typedef void (*ProfFollowerFunc)(const ProfNews *news, gpointer user_data);

/* It adds to the history and to the view nodes, which it borrows. */
ProfFollower *prof_follower_new(ProfHistory *history, ProfViewNodes *view_nodes,
                                ProfFollowerFunc on_news, gpointer user_data);
void prof_follower_free(ProfFollower *follower);

/* Call one of these three, once. The second follows every segment that a launched command makes. */
gboolean prof_follower_start(ProfFollower *follower, const char *path, GError **error);
void prof_follower_start_in_folder(ProfFollower *follower, const char *folder);
void prof_follower_start_offered(ProfFollower *follower);

void prof_follower_command_ended(ProfFollower *follower);

/* From any thread. A NULL take means that no more will come; `error` says why, if none has. */
void prof_follower_offer(ProfFollower *follower, ProfTimedSnapshot *timed, const GError *error);

void prof_follower_set_paused(ProfFollower *follower, gboolean paused);
void prof_follower_set_options(ProfFollower *follower, const ProfViewOptions *options);
