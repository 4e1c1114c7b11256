#include "core/symbols/line-finder.h"

#include "core/symbols/source-lines.h"
#include "snapshot/read/read-location.h"
#include "snapshot/text/safe-text.h"

/* A cache that is full is emptied. Each open module takes a descriptor. */
#define MAX_LOCATIONS 500000
#define MAX_OPEN_MODULES 64

static GMutex lock;
static GHashTable *locations; /* "file:line" or NULL, by the text of its address */
static GHashTable *modules;   /* ProfSourceLines, by module and build */

static ProfSourceLines *obtain_module(const ProfCodeAddress *address)
{
    g_autofree char *key =
        g_strdup_printf("%.*s %s %" PRIu64, (int)address->path_length, address->path,
                        address->build_id ? address->build_id : "", address->modified_ns);
    ProfSourceLines *lines = g_hash_table_lookup(modules, key);
    if (lines && !prof_source_lines_are_stale(lines))
        return lines;
    g_hash_table_remove(modules, key);
    ProfDebugInfo *info = prof_debug_info_open(address);
    if (!info)
        return NULL;
    if (g_hash_table_size(modules) == MAX_OPEN_MODULES)
        g_hash_table_remove_all(modules);
    lines = prof_source_lines_new(info);
    g_hash_table_insert(modules, g_steal_pointer(&key), lines);
    return lines;
}

static const char *look_up(const char *text)
{
    void *location = NULL;
    if (g_hash_table_lookup_extended(locations, text, NULL, &location))
        return location;
    ProfCodeAddress address;
    ProfSourceLines *lines =
        prof_code_address_parse(text, &address) ? obtain_module(&address) : NULL;
    location = lines ? prof_source_lines_dup(lines, address.offset) : NULL;
    if (g_hash_table_size(locations) == MAX_LOCATIONS)
        g_hash_table_remove_all(locations);
    g_hash_table_insert(locations, g_strdup(text), location);
    return location;
}

static bool find_line(char location[PROF_TEXT_SIZE])
{
    g_mutex_lock(&lock);
    if (!locations) {
        locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify)prof_source_lines_free);
    }
    const char *found = look_up(location);
    if (found)
        prof_text_copy_valid(location, PROF_TEXT_SIZE, found, strnlen(found, PROF_MAX_TEXT));
    g_mutex_unlock(&lock);
    return found != NULL;
}

void prof_line_finder_install(void)
{
    prof_set_line_finder(find_line);
}
