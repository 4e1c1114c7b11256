/* Which module a process has at each address of its code. For one thread at a time. */
#pragma once

#include "core/stacks/module.h"

typedef struct {
    uint64_t start, end;
    uint64_t position; /* of `start` in the file */
    uint64_t inode;
} ProfMapping;

/* The modules that have been opened, which processes share. */
typedef struct ProfModuleCache ProfModuleCache;

ProfModuleCache *prof_module_cache_new(void);
void prof_module_cache_free(ProfModuleCache *cache);

/* Frees what has become too much. No ProfCode may be in use. */
void prof_module_cache_trim(ProfModuleCache *cache);

typedef struct ProfAddressSpace ProfAddressSpace;

/* It starts with the mappings of `parent` (nullable). */
ProfAddressSpace *prof_address_space_new(ProfModuleCache *cache, int pid,
                                         const ProfAddressSpace *parent);
void prof_address_space_free(ProfAddressSpace *space);

/* It replaces whatever was there. `path` is as the kernel gives it. */
void prof_address_space_map(ProfAddressSpace *space, ProfMapping mapping, const char *path);

/* Never NULL: code that is in no file has a module that says so. */
const ProfCode *prof_address_space_look_up(ProfAddressSpace *space, uint64_t address);
gboolean prof_address_space_has_code_at(const ProfAddressSpace *space, uint64_t address);
