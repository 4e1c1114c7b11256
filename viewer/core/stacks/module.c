#include "core/stacks/module.h"

#include "core/stacks/symbol-table.h"
#include "core/symbols/module-file.h"
#include "core/symbols/source-lines.h"
#include "segment/samples.h"

#include <dwarf.h>
#include <gelf.h>
#include <link.h>
#include <sys/auxv.h>

#define MAX_CODES 65536

/* An entry point may have no rules and no size. It is a few instructions that call something. */
#define MAX_ENTRY_BYTES 64

struct ProfModule {
    guint references;
    char *name, *path;
    ProfModuleFile file;
    char *image;      /* (nullable) in place of a file */
    GArray *segments; /* (element-type GElf_Phdr) */
    uint64_t entry;

    /* Read at the first look-up. All but the first are (nullable). */
    gboolean is_read;
    ProfSymbolTable *symbols;
    ProfSourceLines *lines;
    Dwarf_CFI *frame_rules, *debug_frame_rules;

    GHashTable *codes; /* by offset */
    ProfFunctionNames *names;
};

static void code_free(gpointer code)
{
    free(((ProfCode *)code)->rules);
    g_free(code);
}

static ProfModule *module_new(const char *name, ProfModuleFile file)
{
    ProfModule *self = g_new(ProfModule, 1);
    *self = (ProfModule){.references = 1,
                         .name = g_path_get_basename(name),
                         .file = file,
                         .segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr)),
                         .codes = g_hash_table_new_full(NULL, NULL, NULL, code_free),
                         .names = prof_function_names_new()};
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file.elf, i, &segment); i++)
        g_array_append_val(self->segments, segment);
    GElf_Ehdr header;
    if (gelf_getehdr(file.elf, &header) && gelf_getclass(file.elf) == ELFCLASS64)
        self->entry = header.e_entry;
    else
        prof_module_file_close(&self->file);
    return self;
}

ProfModule *prof_module_open(const char *name, const char *path)
{
    ProfModule *self = module_new(name, prof_module_file_open(path ? path : ""));
    self->path = g_strdup(path);
    return self;
}

ProfModule *prof_module_open_vdso(void)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    size_t size = header ? header->e_shoff + (size_t)header->e_shnum * header->e_shentsize : 0;
    char *image = g_memdup2(header, size);
    elf_version(EV_CURRENT);
    ProfModule *self =
        module_new("[vdso]", (ProfModuleFile){.fd = -1, .elf = elf_memory(image, size)});
    self->image = image;
    return self;
}

ProfModule *prof_module_ref(ProfModule *self)
{
    self->references++;
    return self;
}

static void close_files(ProfModule *self)
{
    /* The rules point into what is closed here. */
    GHashTableIter iter;
    ProfCode *code;
    for (g_hash_table_iter_init(&iter, self->codes);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&code);)
        g_clear_pointer(&code->rules, free);
    g_clear_pointer(&self->symbols, prof_symbol_table_free);
    g_clear_pointer(&self->frame_rules, dwarf_cfi_end);
    g_clear_pointer(&self->lines, prof_source_lines_free);
    self->debug_frame_rules = NULL;
    prof_module_file_close(&self->file);
}

void prof_module_unref(gpointer module)
{
    ProfModule *self = module;
    if (--self->references > 0)
        return;
    close_files(self);
    g_hash_table_unref(self->codes);
    prof_function_names_free(self->names);
    g_array_unref(self->segments);
    g_free(self->image);
    g_free(self->name);
    g_free(self->path);
    g_free(self);
}

gboolean prof_module_is_shared(const ProfModule *self)
{
    return self->references > 1;
}

uint64_t prof_module_offset_at(const ProfModule *self, uint64_t position)
{
    for (guint i = 0; i < self->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(self->segments, GElf_Phdr, i);
        if (segment->p_type == PT_LOAD && position - segment->p_offset < segment->p_filesz)
            return position - segment->p_offset + segment->p_vaddr;
    }
    return position;
}

static void read_files(ProfModule *self)
{
    self->is_read = TRUE;
    if (!self->file.elf)
        return;
    g_autofree char *build_id = prof_module_file_dup_id(&self->file);
    ProfDebugInfo *info = self->path
                              ? prof_debug_info_open(&(ProfCodeAddress){
                                    .path = self->path,
                                    .path_length = strlen(self->path),
                                    .build_id = *build_id ? build_id : NULL,
                                    .modified_ns = prof_module_file_modified_ns(&self->file)})
                              : NULL;
    self->symbols =
        prof_symbol_table_new(self->file.elf, info ? prof_debug_info_get_elf(info) : NULL);
    self->frame_rules = dwarf_getcfi_elf(self->file.elf);
    self->debug_frame_rules = info ? dwarf_getcfi(prof_debug_info_get_dwarf(info)) : NULL;
    self->lines = info ? prof_source_lines_new(info) : NULL;
}

/* A stripped file still lists where its functions start, in the search table of .eh_frame_hdr.
 * Returns 0 if it has none in the form that linkers write. */
static uint64_t find_function_start(const ProfModule *self, uint64_t offset)
{
    static const guint8 usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                   DW_EH_PE_datarel | DW_EH_PE_sdata4};
    const size_t header_size = 12, row_size = 8;
    size_t size = 0;
    const char *bytes = elf_rawfile(self->file.elf, &size);
    for (guint i = 0; i < self->segments->len; i++) {
        const GElf_Phdr *table = &g_array_index(self->segments, GElf_Phdr, i);
        if (table->p_type != PT_GNU_EH_FRAME || table->p_offset > size ||
            table->p_filesz > size - table->p_offset || table->p_filesz < header_size ||
            memcmp(bytes + table->p_offset, usual, sizeof usual) != 0)
            continue;
        uint64_t found = 0;
        for (size_t first = 0, end = (table->p_filesz - header_size) / row_size; first < end;) {
            size_t middle = first + (end - first) / 2;
            int32_t distance;
            memcpy(&distance, bytes + table->p_offset + header_size + middle * row_size,
                   sizeof distance);
            uint64_t start = table->p_vaddr + (uint64_t)(int64_t)distance;
            if (start > offset) {
                end = middle;
            } else {
                found = start;
                first = middle + 1;
            }
        }
        return found;
    }
    return 0;
}

static const ProfFunction *name_by_address(ProfModule *self, uint64_t offset, gboolean has_rules)
{
    uint64_t start = has_rules ? find_function_start(self, offset) : 0;
    g_autofree char *name = start ? g_strdup_printf("%s+0x%" PRIx64, self->name, start)
                                  : g_strdup_printf("(in %s)", self->name);
    return prof_function_names_obtain(self->names, (ProfFunctionClues){.name = name}, self->name);
}

static ProfCodeOwner owner_of(const char *name)
{
    static const char *const preloads[] = {"libprof-allocations.so", "libprof-locks.so",
                                           "libprof-timer.so", NULL};
    if (g_strv_contains(preloads, name))
        return PROF_CODE_OF_PRELOAD;
    return g_str_has_prefix(name, "libprof.so") || g_str_has_prefix(name, "libprof-auto.so")
               ? PROF_CODE_OF_LIBPROF
               : PROF_CODE_OF_PROGRAM;
}

static ProfFrame frame_at(ProfModule *self, const ProfSourcePlace *place)
{
    ProfFunctionClues clues = {place->name, place->symbol, place->declaration};
    const char *module = owner_of(self->name) == PROF_CODE_OF_PROGRAM ? self->name : "libprof";
    ProfFrame frame = {prof_function_names_obtain(self->names, clues, module), NULL, 0};
    const char *colon = place->location ? strrchr(place->location, ':') : NULL;
    if (colon) {
        frame.file = prof_function_names_keep(self->names, place->location,
                                              (size_t)(colon - place->location));
        frame.line = (uint32_t)g_ascii_strtoull(colon + 1, NULL, 10);
    }
    return frame;
}

static ProfCode *describe(ProfModule *self, uint64_t offset)
{
    ProfCodeOwner owner = owner_of(self->name);
    g_autoptr(GArray) places = self->lines && owner == PROF_CODE_OF_PROGRAM
                                   ? prof_source_lines_list_inlined(self->lines, offset)
                                   : g_array_new(FALSE, TRUE, sizeof(ProfSourcePlace));
    if (places->len == 0)
        g_array_append_vals(places, &(ProfSourcePlace){0}, 1);
    ProfSourcePlace *outermost = &g_array_index(places, ProfSourcePlace, places->len - 1);
    const char *symbol = self->symbols ? prof_symbol_table_find(self->symbols, offset) : NULL;
    outermost->symbol = symbol ? symbol : outermost->symbol;
    if (owner != PROF_CODE_OF_PROGRAM)
        *outermost = (ProfSourcePlace){.name = PROF_IN_LIBPROF};

    ProfCode *code = g_malloc0(sizeof *code + places->len * sizeof *code->frames);
    if (dwarf_cfi_addrframe(self->frame_rules, offset, &code->rules) != 0 &&
        dwarf_cfi_addrframe(self->debug_frame_rules, offset, &code->rules) != 0)
        code->rules = NULL;
    code->owner = owner;
    code->is_entry = self->entry && offset - self->entry < MAX_ENTRY_BYTES && !code->rules;
    for (; code->frame_count < places->len; code->frame_count++) {
        ProfFrame *frame = &code->frames[code->frame_count];
        *frame = frame_at(self, &g_array_index(places, ProfSourcePlace, code->frame_count));
        if (!frame->function)
            frame->function = name_by_address(self, offset, code->rules != NULL);
    }
    code->is_startup =
        g_str_has_prefix(self->name, "libc.so") ||
        (self->entry && code->rules && find_function_start(self, offset) == self->entry);
    return code;
}

const ProfCode *prof_module_look_up(ProfModule *self, uint64_t offset)
{
    offset = self->file.elf ? offset : UINT64_MAX;
    ProfCode *code = g_hash_table_lookup(self->codes, GSIZE_TO_POINTER(offset));
    if (code)
        return code;
    /* Reading a mapped file that has been overwritten gives wrong answers, or a crash. */
    if ((self->file.fd >= 0 && prof_module_file_has_changed(&self->file)) ||
        (self->lines && prof_source_lines_are_stale(self->lines)))
        close_files(self);
    if (!self->is_read)
        read_files(self);
    code = describe(self, offset);
    g_hash_table_insert(self->codes, GSIZE_TO_POINTER(offset), code);
    return code;
}

void prof_module_trim(ProfModule *self)
{
    if (g_hash_table_size(self->codes) > MAX_CODES)
        g_hash_table_remove_all(self->codes);
}
