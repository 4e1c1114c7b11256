/* One tab: the list of programs, or one attached program.
 *
 * Signal: "changed", when it shows another page or what its title says has changed. */
#pragma once

#include "core/remote/link.h"
#include "ui/session/session-page.h"

#define PROF_TYPE_TAB prof_tab_get_type()
G_DECLARE_FINAL_TYPE(ProfTab, prof_tab, PROF, TAB, AdwBin)

ProfTab *prof_tab_new(void);

/* It stops a program that was launched from here. */
void prof_tab_show_programs(ProfTab *self);
void prof_tab_show_session(ProfTab *self, ProfSession *session);

/* Whose programs it lists; NULL is this machine's. Setting it shows the list. */
ProfLink *prof_tab_get_link(ProfTab *self);
void prof_tab_set_link(ProfTab *self, ProfLink *link);

/* These two are NULL while the list is shown. The second is also NULL until the first view model.
 */
ProfSessionPage *prof_tab_get_page(ProfTab *self);
const char *prof_tab_get_program(ProfTab *self);

/* Such as "Exited", or NULL. */
const char *prof_tab_get_ending(ProfTab *self);

/* True if leaving would lose the figures. The user is then asked, and `leave` may follow. */
gboolean prof_tab_ask_before(ProfTab *self, void (*leave)(ProfTab *self));
