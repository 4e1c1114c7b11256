/* The Summary page: where the wall time went, the findings, and the largest names. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_SUMMARY_PAGE prof_summary_page_get_type()
G_DECLARE_FINAL_TYPE(ProfSummaryPage, prof_summary_page, PROF, SUMMARY_PAGE, AdwBin)

void prof_summary_page_set_session(ProfSummaryPage *self, ProfSession *session);
