/* The ways into a window from elsewhere: files, by dialog or by dropping, and other machines. */
#pragma once

#include "core/remote/link.h"
#include "ui/app/window.h"

/* win.open and win.connect. */
void prof_open_actions_add(ProfWindow *window);

/* Lists the link's programs and, once it is up, attaches to those pids or names. */
void prof_open_link(ProfWindow *window, ProfLink *link, const char *const *sources);
