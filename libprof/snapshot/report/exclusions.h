/* The end of a report: how to leave out the functions of libprof-auto that are too short to time.
 */
#pragma once

#include "snapshot/model/snapshot.h"
#include "snapshot/report/page.h"

/* Writes nothing unless those functions' overhead matters. */
void prof_exclusions_write(const ProfSnapshot *snapshot, const ProfTree *by_name, ProfPage *page);
