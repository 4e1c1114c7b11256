/* The summary's two short tables: who waited for whose lock, and who allocates most. */
#pragma once

#include "snapshot/model/snapshot.h"
#include "snapshot/report/page.h"

/* Writes nothing for a snapshot that has neither. */
void prof_culprit_tables_write(const ProfSnapshot *snapshot, const ProfTree *by_path,
                               ProfPage *page);
