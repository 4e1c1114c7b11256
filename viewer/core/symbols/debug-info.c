#include "core/symbols/debug-info.h"

#include "base/debug-file.h"
#include "core/symbols/module-file.h"

#include <elfutils/libdwelf.h>

typedef struct {
    uint64_t start, end;
    Dwarf_Die unit;
} Range;

struct ProfDebugInfo {
    ProfModuleFile file;
    Dwarf *dwarf;
    GArray *ranges; /* by start */
};

static gboolean has_checksum(Elf *elf, uint32_t wanted)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && prof_debug_file_checksum(bytes, size) == wanted;
}

static int compare_ranges(const void *a, const void *b)
{
    uint64_t first = ((const Range *)a)->start, second = ((const Range *)b)->start;
    return (first > second) - (first < second);
}

/* dwarf_addrdie() would need .debug_aranges, which clang does not write. */
static GArray *read_ranges(Dwarf *dwarf)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    Range range;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &range.unit, NULL) == 0;) {
        Dwarf_Addr base;
        for (ptrdiff_t at = 0;
             (at = dwarf_ranges(&range.unit, at, &base, &range.start, &range.end)) > 0;)
            /* The linker moves code that it has discarded to 0 or 1. */
            if (range.start > 1 && range.start < range.end)
                g_array_append_val(ranges, range);
    }
    g_array_sort(ranges, compare_ranges);
    return ranges;
}

/* Takes over `file` if it describes any code, and otherwise returns NULL. */
static ProfDebugInfo *adopt(ProfModuleFile *file)
{
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    g_autoptr(GArray) ranges = dwarf ? read_ranges(dwarf) : NULL;
    if (!ranges || ranges->len == 0) {
        dwarf_end(dwarf);
        return NULL;
    }
    ProfDebugInfo *self = g_new(ProfDebugInfo, 1);
    *self = (ProfDebugInfo){*file, dwarf, g_steal_pointer(&ranges)};
    *file = (ProfModuleFile){.fd = -1};
    return self;
}

typedef struct {
    const char *build_id; /* (nullable) */
    GElf_Word checksum;
    ProfDebugInfo *found;
} Search;

static bool accept_debug_file(const char *path, void *data)
{
    Search *search = data;
    ProfModuleFile file = prof_module_file_open(path);
    if (file.elf && (search->build_id ? prof_module_file_has_id(&file, search->build_id)
                                      : has_checksum(file.elf, search->checksum)))
        search->found = adopt(&file);
    prof_module_file_close(&file);
    return search->found != NULL;
}

ProfDebugInfo *prof_debug_info_open(const ProfCodeAddress *address)
{
    g_autofree char *path = g_strndup(address->path, address->path_length);
    ProfModuleFile file = prof_module_file_open(path);
    gboolean is_same_build = prof_module_file_is_build_of(&file, address);
    Search search = {.build_id = address->build_id, .found = is_same_build ? adopt(&file) : NULL};
    if (!search.found) {
        const char *link =
            is_same_build ? dwelf_elf_gnu_debuglink(file.elf, &search.checksum) : NULL;
        prof_debug_file_search((ProfDebugFileClues){path, address->build_id, link},
                               accept_debug_file, &search);
    }
    prof_module_file_close(&file);
    return search.found;
}

void prof_debug_info_free(ProfDebugInfo *self)
{
    g_array_unref(self->ranges);
    dwarf_end(self->dwarf);
    prof_module_file_close(&self->file);
    g_free(self);
}

gboolean prof_debug_info_is_stale(const ProfDebugInfo *self)
{
    return prof_module_file_has_changed(&self->file);
}

Elf *prof_debug_info_get_elf(const ProfDebugInfo *self)
{
    return self->file.elf;
}

Dwarf *prof_debug_info_get_dwarf(const ProfDebugInfo *self)
{
    return self->dwarf;
}

gboolean prof_debug_info_find_unit(const ProfDebugInfo *self, uint64_t offset, Dwarf_Die *unit)
{
    const Range *ranges = (const Range *)(void *)self->ranges->data;
    guint after = 0;
    for (guint end = self->ranges->len; after < end;) {
        guint middle = after + (end - after) / 2;
        if (ranges[middle].start <= offset)
            after = middle + 1;
        else
            end = middle;
    }
    if (after == 0 || offset >= ranges[after - 1].end)
        return FALSE;
    *unit = ranges[after - 1].unit;
    return TRUE;
}
