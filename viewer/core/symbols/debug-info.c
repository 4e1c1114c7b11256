#include "core/symbols/debug-info.h"

#include "base/debug-file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int fd;
    struct stat status;
    Elf *elf; /* (nullable) */
} File;

typedef struct {
    uint64_t start, end;
    Dwarf_Die unit;
} Range;

struct ProfDebugInfo {
    File file;
    Dwarf *dwarf;
    GArray *ranges; /* by start */
};

static void close_file(File *file)
{
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
    *file = (File){.fd = -1};
}

/* The path comes from a segment, and merely opening a device can have effects. */
static File open_file(const char *path)
{
    File file = {.fd = -1};
    if (stat(path, &file.status) == 0 && S_ISREG(file.status.st_mode))
        file.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file.fd >= 0 && fstat(file.fd, &file.status) == 0)
        file.elf = elf_begin(file.fd, ELF_C_READ_MMAP, NULL);
    return file;
}

static uint64_t modified_ns(const struct stat *status)
{
    return (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
}

static gboolean has_build_id(Elf *elf, const char *wanted)
{
    const void *bytes = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
    g_autoptr(GString) id = g_string_new(NULL);
    for (ssize_t i = 0; i < size; i++)
        g_string_append_printf(id, "%02x", ((const guint8 *)bytes)[i]);
    return g_str_equal(id->str, wanted);
}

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
static ProfDebugInfo *adopt(File *file)
{
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    g_autoptr(GArray) ranges = dwarf ? read_ranges(dwarf) : NULL;
    if (!ranges || ranges->len == 0) {
        dwarf_end(dwarf);
        return NULL;
    }
    ProfDebugInfo *self = g_new(ProfDebugInfo, 1);
    *self = (ProfDebugInfo){*file, dwarf, g_steal_pointer(&ranges)};
    *file = (File){.fd = -1};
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
    File file = open_file(path);
    if (file.elf && (search->build_id ? has_build_id(file.elf, search->build_id)
                                      : has_checksum(file.elf, search->checksum)))
        search->found = adopt(&file);
    close_file(&file);
    return search->found != NULL;
}

ProfDebugInfo *prof_debug_info_open(const ProfCodeAddress *address)
{
    static gsize is_ready;
    if (g_once_init_enter(&is_ready)) {
        elf_version(EV_CURRENT);
        g_once_init_leave(&is_ready, TRUE);
    }
    g_autofree char *path = g_strndup(address->path, address->path_length);
    File file = open_file(path);
    gboolean is_same_build =
        file.elf && (address->build_id ? has_build_id(file.elf, address->build_id)
                                       : modified_ns(&file.status) == address->modified_ns);
    Search search = {.build_id = address->build_id, .found = is_same_build ? adopt(&file) : NULL};
    if (!search.found) {
        const char *link =
            is_same_build ? dwelf_elf_gnu_debuglink(file.elf, &search.checksum) : NULL;
        prof_debug_file_search((ProfDebugFileClues){path, address->build_id, link},
                               accept_debug_file, &search);
    }
    close_file(&file);
    return search.found;
}

void prof_debug_info_free(ProfDebugInfo *self)
{
    g_array_unref(self->ranges);
    dwarf_end(self->dwarf);
    close_file(&self->file);
    g_free(self);
}

gboolean prof_debug_info_is_stale(const ProfDebugInfo *self)
{
    struct stat now;
    return fstat(self->file.fd, &now) != 0 || now.st_size != self->file.status.st_size ||
           modified_ns(&now) != modified_ns(&self->file.status);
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
