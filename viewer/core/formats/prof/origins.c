#include "core/formats/prof/origins.h"

#include "core/base/input-errors.h"

struct ProfOriginMap {
    GPtrArray *runs; /* for each run, a table from old references to new; NULL until needed */
    guint count;
};

static void table_free(gpointer table)
{
    if (table)
        g_hash_table_unref(table);
}

ProfOriginMap *prof_origin_map_new(void)
{
    return g_memdup2(&(ProfOriginMap){g_ptr_array_new_with_free_func(table_free), 0},
                     sizeof(ProfOriginMap));
}

void prof_origin_map_free(ProfOriginMap *origins)
{
    g_ptr_array_unref(origins->runs);
    g_free(origins);
}

ProfRef prof_origin_map_unpack(ProfOriginMap *origins, ProfUnpacker *in, guint run)
{
    gpointer ref = GUINT_TO_POINTER(prof_unpack(in, UINT32_MAX));
    if (!ref)
        return 0;
    if (run >= origins->runs->len)
        g_ptr_array_set_size(origins->runs, (int)run + 1);
    if (!origins->runs->pdata[run])
        origins->runs->pdata[run] = g_hash_table_new(NULL, NULL);
    GHashTable *table = origins->runs->pdata[run];
    ProfRef mapped = GPOINTER_TO_UINT(g_hash_table_lookup(table, ref));
    if (mapped || !prof_unpack_require(in, origins->count++ < PROF_MAX_ORIGINS))
        return mapped;
    mapped = (g_hash_table_size(table) + 1) * PROF_NODE_ALIGNMENT;
    g_hash_table_insert(table, ref, GUINT_TO_POINTER(mapped));
    return mapped;
}
