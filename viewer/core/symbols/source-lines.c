#include "core/symbols/source-lines.h"

#include "core/symbols/function-symbols.h"

#include <dwarf.h>

#define MAX_SCOPES 256

struct ProfSourceLines {
    ProfDebugInfo *info;
    GHashTable *read_units; /* a set of Dwarf_CU */
    GHashTable *functions;  /* the Dwarf_Die of each in those units, by its offset in the module */
};

ProfSourceLines *prof_source_lines_new(ProfDebugInfo *info)
{
    ProfSourceLines *self = g_new(ProfSourceLines, 1);
    *self = (ProfSourceLines){info, g_hash_table_new(NULL, NULL),
                              g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return self;
}

void prof_source_lines_free(ProfSourceLines *self)
{
    g_hash_table_unref(self->functions);
    g_hash_table_unref(self->read_units);
    prof_debug_info_free(self->info);
    g_free(self);
}

gboolean prof_source_lines_are_stale(const ProfSourceLines *self)
{
    return prof_debug_info_is_stale(self->info);
}

static int add_function(Dwarf_Die *function, void *functions)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
        g_hash_table_insert(functions, GSIZE_TO_POINTER(start),
                            g_memdup2(function, sizeof *function));
    return DWARF_CB_OK;
}

static char *dup_location(Dwarf_Die *unit, const char *file, int line)
{
    if (!file || line <= 0)
        return NULL;
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *path = g_path_is_absolute(file) || (folder && g_path_is_absolute(folder))
                                ? g_canonicalize_filename(file, *file == '/' ? "/" : folder)
                                : g_strdup(file);
    return g_strdup_printf("%s:%d", path, line);
}

/* Not by dwarf_decl_file(), which in older versions refuses file 0, where clang puts the main one.
 */
static char *dup_attributed(Dwarf_Die *entry, unsigned file_attribute, unsigned line_attribute)
{
    Dwarf_Attribute file, attribute;
    Dwarf_Word number, line;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(entry, line_attribute, &attribute), &line) != 0 ||
        dwarf_formudata(dwarf_attr_integrate(entry, file_attribute, &file), &number) != 0 ||
        !dwarf_cu_die(file.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (number == 0 && version < 5) || line > G_MAXINT ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return dup_location(&unit, dwarf_filesrc(files, number, NULL, NULL), (int)line);
}

static char *dup_table_row(Dwarf_Die *unit, uint64_t offset)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, offset);
    int line;
    return row && dwarf_lineno(row, &line) == 0
               ? dup_location(unit, dwarf_linesrc(row, NULL, NULL), line)
               : NULL;
}

char *prof_source_lines_dup(ProfSourceLines *self, uint64_t offset)
{
    Dwarf_Die unit;
    if (!prof_debug_info_find_unit(self->info, offset, &unit))
        return NULL;
    if (g_hash_table_add(self->read_units, unit.cu))
        dwarf_getfuncs(&unit, add_function, self->functions, 0);
    Dwarf_Die *function = g_hash_table_lookup(self->functions, GSIZE_TO_POINTER(offset));
    char *declaration =
        function ? dup_attributed(function, DW_AT_decl_file, DW_AT_decl_line) : NULL;
    return declaration ? declaration : dup_table_row(&unit, offset);
}

typedef struct {
    uint64_t offset;
    Dwarf_Die scopes[MAX_SCOPES]; /* the function, and then those inlined into it */
    guint count;
} Nesting;

/* dwarf_getscopes() would miss a function that is defined inside a namespace or another one. */
static int find_outermost(Dwarf_Die *function, void *data)
{
    Nesting *nesting = data;
    if (dwarf_haspc(function, nesting->offset) <= 0)
        return DWARF_CB_OK;
    nesting->scopes[nesting->count++] = *function;
    return DWARF_CB_ABORT;
}

static void find_inlined(Nesting *nesting)
{
    Dwarf_Die scope = nesting->scopes[0];
    for (int depth = 1; depth < MAX_SCOPES && dwarf_child(&scope, &scope) == 0; depth++) {
        while (dwarf_haspc(&scope, nesting->offset) <= 0)
            if (dwarf_siblingof(&scope, &scope) != 0)
                return;
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            nesting->scopes[nesting->count++] = scope;
    }
}

static const char *text_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static void place_clear(gpointer place)
{
    g_free(((ProfSourcePlace *)place)->location);
    g_free(((ProfSourcePlace *)place)->declaration);
}

GArray *prof_source_lines_list_inlined(ProfSourceLines *self, uint64_t offset)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(ProfSourcePlace));
    g_array_set_clear_func(places, place_clear);
    Dwarf_Die unit;
    if (!prof_debug_info_find_unit(self->info, offset, &unit))
        return places;
    Nesting nesting = {.offset = offset};
    dwarf_getfuncs(&unit, find_outermost, &nesting, 0);
    if (nesting.count > 0)
        find_inlined(&nesting);

    /* With split DWARF there is a line, but no function. */
    for (guint i = MAX(nesting.count, 1); i-- > 0;) {
        Dwarf_Die *function = nesting.count > 0 ? &nesting.scopes[i] : NULL;
        ProfSourcePlace place = {
            text_of(function, DW_AT_name), text_of(function, DW_AT_linkage_name),
            places->len == 0 ? dup_table_row(&unit, offset)
                             : dup_attributed(function + 1, DW_AT_call_file, DW_AT_call_line),
            dup_attributed(function, DW_AT_decl_file, DW_AT_decl_line)};
        g_array_append_val(places, place);
    }
    return places;
}

GArray *prof_source_lines_list_places(ProfSourceLines *self, uint64_t offset)
{
    GArray *places = prof_source_lines_list_inlined(self, offset);
    ProfSourcePlace *outermost =
        places->len > 0 ? &g_array_index(places, ProfSourcePlace, places->len - 1) : NULL;
    if (outermost && !outermost->symbol)
        outermost->symbol = prof_symbols_find_around(prof_debug_info_get_elf(self->info), offset);
    return places;
}
