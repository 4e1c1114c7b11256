#include "core/symbols/function-symbols.h"

#include <setjmp.h>

#define MAX_DEMANGLED 65536

static gboolean open_next_table(ProfFunctionSymbols *self)
{
    for (GElf_Shdr header; (self->section = elf_nextscn(self->elf, self->section));) {
        if (!gelf_getshdr(self->section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        self->table = elf_getdata(self->section, NULL);
        self->names = header.sh_link;
        self->next = 0;
        return TRUE;
    }
    return FALSE;
}

const char *prof_function_symbols_next(ProfFunctionSymbols *self)
{
    GElf_Sym *symbol = &self->symbol;
    do {
        while (self->next < G_MAXINT && gelf_getsym(self->table, self->next++, symbol)) {
            if (GELF_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF)
                continue;
            const char *name = elf_strptr(self->elf, self->names, symbol->st_name);
            if (name)
                return name;
        }
    } while (open_next_table(self));
    return NULL;
}

const char *prof_symbols_find_around(Elf *elf, uint64_t offset)
{
    ProfFunctionSymbols all = {.elf = elf};
    for (const char *name; (name = prof_function_symbols_next(&all));)
        if (offset - all.symbol.st_value < all.symbol.st_size)
            return name;
    return NULL;
}

gboolean prof_symbols_define(Elf *elf, const char *function)
{
    ProfFunctionSymbols all = {.elf = elf};
    for (const char *name; (name = prof_function_symbols_next(&all));)
        if (g_str_equal(name, function))
            return TRUE;
    return FALSE;
}

#ifdef PROF_HAS_DEMANGLER

/* The demangler of GCC's C++ runtime, in the form that can be stopped. Returns 0 on success. */
int __gcclibcxx_demangle_callback(const char *mangled,
                                  void (*append)(const char *piece, size_t length, void *data),
                                  void *data);

typedef struct {
    GString *name;
    jmp_buf way_out;
} Demangling;

/* A name can double with every few bytes of its symbol. */
static void append_or_leave(const char *piece, size_t length, void *data)
{
    Demangling *work = data;
    if (g_string_append_len(work->name, piece, (gssize)length)->len > MAX_DEMANGLED)
        longjmp(work->way_out, 1);
}

static gboolean demangle(const char *symbol, GString *name)
{
    Demangling work = {.name = name};
    if (setjmp(work.way_out))
        return FALSE;
    return __gcclibcxx_demangle_callback(symbol, append_or_leave, &work) == 0;
}

#else

static gboolean demangle(const char *symbol G_GNUC_UNUSED, GString *name G_GNUC_UNUSED)
{
    return FALSE;
}

#endif

/* Qualifiers, such as const, go with them. */
static void drop_parameters(GString *name)
{
    const char *at = strrchr(name->str, ')');
    for (int depth = 0; at && at > name->str && (depth += (*at == ')') - (*at == '(')) > 0;)
        at--;
    if (at && at > name->str)
        g_string_truncate(name, (gsize)(at - name->str));
}

/* Only a template's symbol has one. */
static void drop_return_type(GString *name)
{
    const char *start = name->str, *operator_at = strstr(name->str, "operator");
    int depth = 0;
    for (const char *at = name->str; *at && at != operator_at; at++) {
        depth += (strchr("<({", *at) != NULL) - (strchr(">)}", *at) != NULL);
        if (*at == ' ' && depth == 0 && !g_str_has_prefix(at, " const::"))
            start = at + 1;
    }
    if (g_str_has_suffix(name->str, ">"))
        g_string_erase(name, 0, start - name->str);
}

char *prof_symbol_dup_demangled(const char *symbol)
{
    /* gfortran's form for a module's procedure is __module_MOD_name. */
    const char *middle = g_str_has_prefix(symbol, "__") ? strstr(symbol + 2, "_MOD_") : NULL;
    if (middle)
        return g_strdup_printf("%.*s::%s", (int)(middle - symbol - 2), symbol + 2,
                               middle + strlen("_MOD_"));
    g_autoptr(GString) name = g_string_new(NULL);
    if (!g_str_has_prefix(symbol, "_Z") || !demangle(symbol, name))
        return NULL;
    drop_parameters(name);
    drop_return_type(name);
    return g_strdup(name->str);
}

char *prof_symbol_dup_signature(const char *symbol)
{
    g_autoptr(GString) name = g_string_new(NULL);
    return g_str_has_prefix(symbol, "_Z") && demangle(symbol, name) ? g_strdup(name->str) : NULL;
}
