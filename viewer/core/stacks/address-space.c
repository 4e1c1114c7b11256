#include "core/stacks/address-space.h"

#include <inttypes.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

/* Each takes up to two descriptors. Only those that no process uses any more are closed. */
#define MAX_MODULES 128

#define DELETED_SUFFIX " (deleted)"

struct ProfModuleCache {
    GHashTable *modules; /* by file and version */
    ProfModule *vdso, *unknown;
};

typedef struct {
    ProfMapping mapping;
    char *path;         /* a GRefString */
    ProfModule *module; /* NULL until it is needed */
} Region;

struct ProfAddressSpace {
    ProfModuleCache *cache;
    int pid;
    GArray *regions; /* by address; none overlap */
};

ProfModuleCache *prof_module_cache_new(void)
{
    ProfModuleCache *self = g_new(ProfModuleCache, 1);
    *self =
        (ProfModuleCache){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, prof_module_unref),
                          prof_module_open_vdso(), prof_module_open("code with no file", NULL)};
    return self;
}

void prof_module_cache_free(ProfModuleCache *self)
{
    g_hash_table_unref(self->modules);
    prof_module_unref(self->vdso);
    prof_module_unref(self->unknown);
    g_free(self);
}

void prof_module_cache_trim(ProfModuleCache *self)
{
    GHashTableIter iter;
    ProfModule *module;
    for (g_hash_table_iter_init(&iter, self->modules);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&module);)
        if (g_hash_table_size(self->modules) > MAX_MODULES && !prof_module_is_shared(module))
            g_hash_table_iter_remove(&iter);
        else
            prof_module_trim(module);
}

/* The path may by now, or outside the process's container, lead to another file. */
static char *find_file(int pid, const Region *region, struct stat *status)
{
    g_autofree char *in_its_root = g_strdup_printf("/proc/%d/root%s", pid, region->path);
    const char *const paths[] = {region->path, in_its_root};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (stat(paths[i], status) == 0 && status->st_ino == region->mapping.inode)
            return g_strdup(paths[i]);
    /* On overlayfs, some kernels give the inode of the file underneath. */
    struct statfs system;
    gboolean may_differ =
        statfs(in_its_root, &system) == 0 && system.f_type == OVERLAYFS_SUPER_MAGIC;
    return may_differ && stat(in_its_root, status) == 0 ? g_steal_pointer(&in_its_root) : NULL;
}

static ProfModule *obtain_module(const ProfAddressSpace *space, const Region *region)
{
    ProfModuleCache *cache = space->cache;
    if (*region->path != '/' || region->mapping.inode == 0)
        return g_str_equal(region->path, "[vdso]") ? cache->vdso : cache->unknown;
    struct stat status = {0};
    g_autofree char *path = find_file(space->pid, region, &status);
    g_autofree char *key =
        !path
            ? g_strdup(region->path)
            : g_strdup_printf("%ju %ju %jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                              (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    ProfModule *module = g_hash_table_lookup(cache->modules, key);
    if (!module)
        g_hash_table_insert(cache->modules, g_steal_pointer(&key),
                            module = prof_module_open(region->path, path));
    return module;
}

static void region_clear(gpointer data)
{
    Region *region = data;
    g_ref_string_release(region->path);
    g_clear_pointer(&region->module, prof_module_unref);
}

static Region region_copy(Region region)
{
    g_ref_string_acquire(region.path);
    if (region.module)
        prof_module_ref(region.module);
    return region;
}

static Region *region_at(const ProfAddressSpace *self, guint index)
{
    return &g_array_index(self->regions, Region, index);
}

ProfAddressSpace *prof_address_space_new(ProfModuleCache *cache, int pid,
                                         const ProfAddressSpace *parent)
{
    ProfAddressSpace *self = g_new(ProfAddressSpace, 1);
    *self = (ProfAddressSpace){cache, pid, g_array_new(FALSE, FALSE, sizeof(Region))};
    g_array_set_clear_func(self->regions, region_clear);
    for (guint i = 0; parent && i < parent->regions->len; i++) {
        Region copy = region_copy(*region_at(parent, i));
        g_array_append_val(self->regions, copy);
    }
    return self;
}

void prof_address_space_free(ProfAddressSpace *self)
{
    g_array_unref(self->regions);
    g_free(self);
}

/* The first region that ends after `address`. */
static guint search(const ProfAddressSpace *self, uint64_t address)
{
    guint first = 0;
    for (guint end = self->regions->len; first < end;) {
        guint middle = first + (end - first) / 2;
        if (region_at(self, middle)->mapping.end <= address)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* Returns the index of the first region from `address` on. */
static guint split_at(ProfAddressSpace *self, uint64_t address)
{
    guint index = search(self, address);
    if (index == self->regions->len || region_at(self, index)->mapping.start >= address)
        return index;
    Region upper = region_copy(*region_at(self, index));
    upper.mapping.position += address - upper.mapping.start;
    upper.mapping.start = region_at(self, index)->mapping.end = address;
    g_array_insert_val(self->regions, index + 1, upper);
    return index + 1;
}

void prof_address_space_map(ProfAddressSpace *self, ProfMapping mapping, const char *path)
{
    guint first = search(self, mapping.start);
    /* A file that has been deleted since keeps the module that is open already. */
    if (mapping.start >= mapping.end ||
        (first < self->regions->len &&
         memcmp(&region_at(self, first)->mapping, &mapping, sizeof mapping) == 0 &&
         g_str_has_prefix(path, region_at(self, first)->path)))
        return;
    first = split_at(self, mapping.start);
    g_array_remove_range(self->regions, first, split_at(self, mapping.end) - first);
    size_t length =
        strlen(path) - (g_str_has_suffix(path, DELETED_SUFFIX) ? strlen(DELETED_SUFFIX) : 0);
    Region region = {mapping, g_ref_string_new_len(path, (gssize)length), NULL};
    g_array_insert_val(self->regions, first, region);
}

static Region *find_region(const ProfAddressSpace *self, uint64_t address)
{
    guint index = search(self, address);
    return index < self->regions->len && region_at(self, index)->mapping.start <= address
               ? region_at(self, index)
               : NULL;
}

gboolean prof_address_space_has_code_at(const ProfAddressSpace *self, uint64_t address)
{
    return find_region(self, address) != NULL;
}

const ProfCode *prof_address_space_look_up(ProfAddressSpace *self, uint64_t address)
{
    Region *region = find_region(self, address);
    if (!region)
        return prof_module_look_up(self->cache->unknown, 0);
    if (!region->module)
        region->module = prof_module_ref(obtain_module(self, region));
    uint64_t position = address - region->mapping.start + region->mapping.position;
    return prof_module_look_up(region->module, prof_module_offset_at(region->module, position));
}
