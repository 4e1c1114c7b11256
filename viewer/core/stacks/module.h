/* One program or library, with all that unwinding and naming ask of it. Each answer is worked out
 * once. An offset is an address in the file's own terms, without the load bias. For one thread at a
 * time. */
#pragma once

#include "core/stacks/function-names.h"

#include <elfutils/libdw.h>
#include <stdint.h>

typedef struct {
    const ProfFunction *function;
    const char *file; /* (nullable) */
    uint32_t line;
} ProfFrame;

typedef enum {
    PROF_CODE_OF_PROGRAM,
    PROF_CODE_OF_LIBPROF,
    PROF_CODE_OF_PRELOAD, /* libprof's too, but it passes the program's calls on */
} ProfCodeOwner;

/* What there is at one address. */
typedef struct {
    Dwarf_Frame *rules;  /* (nullable) how to find the caller */
    gboolean is_startup; /* in the entry point or the C library, where every stack starts */
    gboolean is_entry;
    ProfCodeOwner owner;
    guint frame_count;
    ProfFrame frames[]; /* the innermost, then those that it was inlined into; at least one */
} ProfCode;

typedef struct ProfModule ProfModule;

/* `name` is the path that the process knows it by. If `path` (nullable) cannot be read, all its
 * code is one function, named after it. */
ProfModule *prof_module_open(const char *name, const char *path);

/* This process's own vDSO, which is every process's. */
ProfModule *prof_module_open_vdso(void);

ProfModule *prof_module_ref(ProfModule *module);
void prof_module_unref(gpointer module);
gboolean prof_module_is_shared(const ProfModule *module);

/* Turns a position in the file into an offset. */
uint64_t prof_module_offset_at(const ProfModule *module, uint64_t position);

/* The result lasts until prof_module_trim(). */
const ProfCode *prof_module_look_up(ProfModule *module, uint64_t offset);

/* Forgets the answers if they have become many. */
void prof_module_trim(ProfModule *module);
