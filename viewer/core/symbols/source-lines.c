#include "core/symbols/source-lines.h"

#include <dwarf.h>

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
static char *dup_declaration(Dwarf_Die *function)
{
    Dwarf_Attribute file;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    int line;
    if (dwarf_decl_line(function, &line) != 0 ||
        dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &file), &number) != 0 ||
        !dwarf_cu_die(file.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return dup_location(&unit, dwarf_filesrc(files, number, NULL, NULL), line);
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
    char *declaration = function ? dup_declaration(function) : NULL;
    return declaration ? declaration : dup_table_row(&unit, offset);
}
