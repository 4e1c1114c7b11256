#include "core/symbols/line-finder.h"

#include "core/symbols/enqueuer.h"
#include "core/symbols/source-lines.h"
#include "snapshot/read/read-location.h"
#include "snapshot/text/safe-text.h"

/* A cache that is full is emptied. Each open module takes a descriptor. */
#define MAX_LOCATIONS 500000
#define MAX_ENQUEUERS 20000
#define MAX_OPEN_MODULES 64

static GMutex lock;
static GHashTable *locations; /* "file:line" or NULL, by the text of its address */
static GHashTable *enqueuers; /* ProfEnqueuer, likewise */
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

static void lock_caches(void)
{
    g_mutex_lock(&lock);
    if (!locations) {
        locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        enqueuers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify)prof_source_lines_free);
    }
}

static bool find_line(char location[PROF_TEXT_SIZE])
{
    lock_caches();
    const char *found = look_up(location);
    if (found)
        prof_text_copy_valid(location, PROF_TEXT_SIZE, found, strnlen(found, PROF_MAX_TEXT));
    g_mutex_unlock(&lock);
    return found != NULL;
}

/* NULL if the text is no address. */
static const ProfEnqueuer *look_up_enqueuer(const char *text)
{
    ProfEnqueuer *known = g_hash_table_lookup(enqueuers, text);
    ProfCodeAddress address;
    if (known || !prof_code_address_parse(text, &address))
        return known;
    ProfEnqueuer found = prof_enqueuer_at(&address, obtain_module(&address));
    if (g_hash_table_size(enqueuers) == MAX_ENQUEUERS)
        g_hash_table_remove_all(enqueuers);
    g_hash_table_insert(enqueuers, g_strdup(text), known = g_memdup2(&found, sizeof found));
    return known;
}

static void find_site(const char *frames, ProfSite *site)
{
    g_auto(GStrv) addresses = g_strsplit(frames, "\n", PROF_SITE_FRAMES);
    prof_site_set(site, "", PROF_OTHER);
    lock_caches();
    const ProfEnqueuer *enqueuer;
    for (GStrv each = addresses; *each && (enqueuer = look_up_enqueuer(*each)); each++) {
        *site = enqueuer->site;
        if (!enqueuer->is_wrapper)
            break;
    }
    g_mutex_unlock(&lock);
}

void prof_line_finder_install(void)
{
    prof_set_site_finder(find_site);
    prof_set_line_finder(find_line);
}
