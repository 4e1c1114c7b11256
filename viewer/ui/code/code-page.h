/* The Source page: the selection's file, with the samples on its lines. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_CODE_PAGE prof_code_page_get_type()
G_DECLARE_FINAL_TYPE(ProfCodePage, prof_code_page, PROF, CODE_PAGE, GtkBox)

void prof_code_page_set_session(ProfCodePage *self, ProfSession *session);

/* Opens the editor at the page's selected line. If the page is not shown, it is at the line of the
 * session's selection. */
void prof_code_page_edit(ProfCodePage *self);
