/* Works out the devices' busy time and memory in a time range, from the history. */
#pragma once

#include "core/history/history.h"

typedef struct ProfDeviceUsages ProfDeviceUsages;

ProfDeviceUsages *prof_device_usages_new(ProfHistory *history, ProfInterval interval);
void prof_device_usages_free(ProfDeviceUsages *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfDeviceUsages, prof_device_usages_free)

/* Takes each event of a device that ended in the interval, and the next one of each row. Those of a
 * row come in order. Needs the history's lock. */
void prof_device_usages_add(ProfDeviceUsages *self, const ProfRow *row, const ProfRowEvent *event);

/* The figures in the range, for a node of PROF_KIND_USAGE. A command counts with the part of it
 * that lies in the range. */
ProfFigures prof_device_usages_get(ProfDeviceUsages *self, const ProfNode *usage);
