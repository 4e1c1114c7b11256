/* The summary's part about samples: the hottest functions, and the zones that mostly wait. */
#pragma once

#include "snapshot/report/page.h"

/* Whether any function was sampled. */
bool prof_samples_exist(const ProfTree *by_name);

void prof_samples_write_summary(const ProfTree *by_path, const ProfTree *by_name, ProfPage *page);
