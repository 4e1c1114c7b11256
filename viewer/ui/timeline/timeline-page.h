/* The Timeline page: the timeline and its buttons, above a bar that describes the picked call. */
#pragma once

#include "ui/timeline/timeline.h"

#define PROF_TYPE_TIMELINE_PAGE prof_timeline_page_get_type()
G_DECLARE_FINAL_TYPE(ProfTimelinePage, prof_timeline_page, PROF, TIMELINE_PAGE, GtkBox)

void prof_timeline_page_set_session(ProfTimelinePage *self, ProfSession *session);
ProfTimeline *prof_timeline_page_get_chart(ProfTimelinePage *self);
