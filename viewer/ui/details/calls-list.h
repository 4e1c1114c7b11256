/* Some of a view node's calls: when each began, and how long it took. A row leads to the timeline.
 */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_CALLS_LIST prof_calls_list_get_type()
G_DECLARE_FINAL_TYPE(ProfCallsList, prof_calls_list, PROF, CALLS_LIST, AdwBin)

/* These borrow the session, and return how many they show. */
guint prof_calls_list_show_latest(ProfCallsList *self, ProfSession *session,
                                  const ProfViewNode *view_node);
guint prof_calls_list_show_slowest(ProfCallsList *self, ProfSession *session,
                                   const ProfViewNode *view_node);
