/* Reads the dynamic section of a loaded module. */
#pragma once

#include <link.h>
#include <stdint.h>

/* 0 if the tag is absent. */
static inline uintptr_t prof_dynamic_value(const ElfW(Dyn) * entry, long tag)
{
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* NULL if the tag is absent. */
static inline const void *prof_dynamic_table(const ElfW(Dyn) * first, uintptr_t bias, long tag)
{
    uintptr_t address = prof_dynamic_value(first, tag);
    /* The loader does not relocate a section that is read-only. */
    return (const void *)(address && address < bias ? address + bias : address);
}
