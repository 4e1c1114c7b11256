/* Numbers each path, and holds its name and its parent once for all the trees that share the table.
 * A path keeps its number from one snapshot to the next, so whatever is kept about paths can be an
 * array. Numbers count up from 1 and are never reused; 0 stands above the tracks.
 *
 * Any thread may use a table. */
#pragma once

#include "segment/layout.h"

typedef struct ProfPathTable ProfPathTable;

typedef struct {
    const char *name;
    uint32_t parent;
    uint32_t ordinal; /* 0, except to tell apart siblings of the same name and kind */
    ProfKind kind;
} ProfPathKey;

/* NULL if memory ran out. */
ProfPathTable *prof_path_table_new(void);
ProfPathTable *prof_path_table_ref(ProfPathTable *table);
void prof_path_table_unref(ProfPathTable *table);

/* 0 if there is no such path. */
uint32_t prof_path_table_find(ProfPathTable *table, const ProfPathKey *key);

/* Returns the path's number, or 0 if memory ran out. Adds the path if it is new, and points
 * `key->name` at the table's own copy. A correct `guess` at the number saves the lookup. */
uint32_t prof_path_table_obtain(ProfPathTable *table, ProfPathKey *key, uint32_t guess);

/* Estimates a size in bytes: the length of every path's name, plus `bytes_per_path` for each. */
size_t prof_path_table_measure(ProfPathTable *table, size_t bytes_per_path);
