/* A list of a view node's latest or slowest calls: when each began, and how long it took.
 * Activating a row shows that call on the timeline. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_CALLS_LIST prof_calls_list_get_type()
G_DECLARE_FINAL_TYPE(ProfCallsList, prof_calls_list, PROF, CALLS_LIST, AdwBin)

/* Both return how many calls they show. `session` is (transfer none) and must outlive the list. */
guint prof_calls_list_show_latest(ProfCallsList *self, ProfSession *session,
                                  const ProfViewNode *view_node);
guint prof_calls_list_show_slowest(ProfCallsList *self, ProfSession *session,
                                   const ProfViewNode *view_node);
