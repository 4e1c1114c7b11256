/* The DWARF of one build of a program or library, from its own file or a separate debug file. It
 * uses libdw without libdwfl, which could ask a debuginfod server. For one thread at a time. */
#pragma once

#include "segment/code-address.h"

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct ProfDebugInfo ProfDebugInfo;

/* Opens that of the module and build in `address`. NULL if no file here has it. */
ProfDebugInfo *prof_debug_info_open(const ProfCodeAddress *address);
void prof_debug_info_free(ProfDebugInfo *self);

/* Whether its file has been overwritten since. It is mapped, so it must not be read any more. */
gboolean prof_debug_info_is_stale(const ProfDebugInfo *self);

/* The file that has the DWARF. */
Elf *prof_debug_info_get_elf(const ProfDebugInfo *self);
Dwarf *prof_debug_info_get_dwarf(const ProfDebugInfo *self);

/* Finds the compilation unit that has the code at `offset`. */
gboolean prof_debug_info_find_unit(const ProfDebugInfo *self, uint64_t offset, Dwarf_Die *unit);
