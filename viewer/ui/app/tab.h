/* One tab of a window. It shows either the list of programs or one session.
 *
 * Signal: "changed", when it shows another page or its title needs updating. */
#pragma once

#include "core/remote/link.h"
#include "ui/session/session-page.h"

#define PROF_TYPE_TAB prof_tab_get_type()
G_DECLARE_FINAL_TYPE(ProfTab, prof_tab, PROF, TAB, AdwBin)

ProfTab *prof_tab_new(void);

/* Both replace what the tab shows, and stop its program if the viewer launched it. */
void prof_tab_show_programs(ProfTab *self);
void prof_tab_show_session(ProfTab *self, ProfSession *session);

/* The link (nullable) to the machine whose programs the tab lists; NULL is this machine. Setting it
 * shows the list. */
ProfLink *prof_tab_get_link(ProfTab *self);
void prof_tab_set_link(ProfTab *self, ProfLink *link);

/* Both return NULL while the list is shown. The program's name is also NULL until the session has
 * its first view model. */
ProfSessionPage *prof_tab_get_page(ProfTab *self);
const char *prof_tab_get_program(ProfTab *self);

/* Returns (nullable) how the run ended, such as "Exited". */
const char *prof_tab_get_ending(ProfTab *self);

/* If leaving would lose the figures, asks the user and returns true. `leave` is called later, if
 * they save or discard. Otherwise returns false, and never calls `leave`. */
gboolean prof_tab_ask_before(ProfTab *self, void (*leave)(ProfTab *self));
