/* A thread that takes no signal that its maker may go on to wait for. */
#pragma once

#include <glib.h>

GThread *prof_quiet_thread_new(const char *name, GThreadFunc function, gpointer data);
