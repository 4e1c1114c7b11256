#include "core/stacks/symbol-table.h"

#include "core/symbols/function-symbols.h"

typedef struct {
    uint64_t start, size;
    const char *name;
    unsigned obscurity;
} Symbol;

struct ProfSymbolTable {
    GArray *symbols; /* by start; the best name of each comes last */
};

/* So that `malloc` wins over `__libc_malloc`, and `free` over `cfree@GLIBC_2.2.5`. */
static unsigned obscurity_of(const GElf_Sym *symbol, const char *name)
{
    return (unsigned)(GELF_ST_BIND(symbol->st_info) == STB_LOCAL) << 24 |
           (unsigned)MIN(strspn(name, "_"), 255) << 16 | (unsigned)MIN(strlen(name), 65535);
}

static void add_symbols(GArray *symbols, Elf *elf)
{
    ProfFunctionSymbols all = {.elf = elf};
    for (const char *name; (name = prof_function_symbols_next(&all));) {
        const GElf_Sym *found = &all.symbol;
        Symbol symbol = {found->st_value, found->st_size, name, obscurity_of(found, name)};
        if (symbol.size > 0 && *name)
            g_array_append_val(symbols, symbol);
    }
}

static int compare_symbols(const void *first, const void *second)
{
    const Symbol *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->obscurity != b->obscurity ? (a->obscurity > b->obscurity ? -1 : 1)
                                        : strcmp(b->name, a->name);
}

ProfSymbolTable *prof_symbol_table_new(Elf *file, Elf *debug_file)
{
    ProfSymbolTable *self = g_new(ProfSymbolTable, 1);
    self->symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
    add_symbols(self->symbols, file);
    add_symbols(self->symbols, debug_file);
    g_array_sort(self->symbols, compare_symbols);
    return self;
}

void prof_symbol_table_free(ProfSymbolTable *self)
{
    g_array_unref(self->symbols);
    g_free(self);
}

const char *prof_symbol_table_find(const ProfSymbolTable *self, uint64_t offset)
{
    guint after = 0;
    for (guint end = self->symbols->len; after < end;) {
        guint middle = after + (end - after) / 2;
        if (g_array_index(self->symbols, Symbol, middle).start <= offset)
            after = middle + 1;
        else
            end = middle;
    }
    const Symbol *symbol = after > 0 ? &g_array_index(self->symbols, Symbol, after - 1) : NULL;
    return symbol && offset - symbol->start < symbol->size ? symbol->name : NULL;
}
