/* Lets any thread schedule a call in the default main context. However often it is scheduled, one
 * call follows, after drawing and input, so that a busy program cannot freeze the window. */
#pragma once

#include <glib.h>

GSource *prof_wakeup_new(void (*wake)(gpointer user_data), gpointer user_data);
void prof_wakeup_free(GSource *wakeup);

static inline void prof_wakeup_schedule(GSource *wakeup)
{
    g_source_set_ready_time(wakeup, 0);
}
