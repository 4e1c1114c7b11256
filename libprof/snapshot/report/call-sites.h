/* A report's table of where commands were enqueued, for runs that recorded it. */
#pragma once

#include "snapshot/model/snapshot.h"
#include "snapshot/report/page.h"

void prof_call_sites_write(const ProfSnapshot *snapshot, ProfPage *page);
