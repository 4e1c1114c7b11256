/* Follows live segments on two threads of its own: one takes readings, and one drains the rings,
 * which must not wait for a large reading. Both rest once every run has ended and been read. */
#pragma once

#include "core/latest-calls.h"
#include "core/reading.h"

typedef struct ProfFollower ProfFollower;

/* Called in the default main context. While paused it is called only when the run ends, and
 * `reading` is then NULL. */
typedef void (*ProfFollowerFunc)(ProfReading *reading, ProfRunState state, gpointer user_data);

ProfFollower *prof_follower_new(const char *path, ProfFollowerFunc on_news, gpointer user_data,
                                GError **error);

/* Follows every segment that appears in a launched command's folder. */
ProfFollower *prof_follower_new_for_folder(const char *folder, ProfFollowerFunc on_news,
                                           gpointer user_data);
void prof_follower_command_ended(ProfFollower *follower);

void prof_follower_free(ProfFollower *follower);

void prof_follower_set_paused(ProfFollower *follower, gboolean paused);

/* Of the readings to come; NULL is time. */
void prof_follower_set_metric(ProfFollower *follower, const char *metric);

ProfLatestCalls *prof_follower_get_latest_calls(ProfFollower *follower);
