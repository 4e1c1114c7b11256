/* Writes findings as text, for a report and for `prof-cli findings`. */
#pragma once

#include "snapshot/report/page.h"

/* For ProfReportOptions: the first few. */
void prof_findings_write_first(const ProfSnapshot *snapshot, const ProfTree *by_path,
                               const ProfTree *by_name, ProfPage *page);
