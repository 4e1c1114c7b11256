#include "adapters/auto/symbols.h"

#include "base/hash.h"
#include "base/symbol-text.h"

#include <string.h>
#include <sys/mman.h>

const char *prof_symbols_name(const ProfSymbols *symbols, uint32_t number)
{
    uint32_t name = symbols->symbols[number].st_name;
    return number && name < symbols->names_size ? symbols->names + name : "";
}

const char *prof_symbols_source(const ProfSymbols *symbols, uint32_t number)
{
    return basename(prof_symbols_name(symbols, symbols->links[number].source));
}

static uint32_t *slot_of_address(const ProfSymbols *symbols, uint64_t address)
{
    for (size_t at = prof_hash_word(0, address) >> 32;; at++) {
        uint32_t *slot = &symbols->by_address[at % (2 * (size_t)symbols->count)];
        if (!*slot || symbols->symbols[*slot].st_value == address)
            return slot;
    }
}

static uint32_t *slot_of_name(const ProfSymbols *symbols, uint32_t number)
{
    uint64_t hash = prof_symbol_loose_hash(prof_symbols_name(symbols, number));
    return &symbols->by_name[hash % symbols->count];
}

/* Linkers and link-time optimisers add files of their own. */
static bool is_source_file(const char *name)
{
    return *name && strcmp(name, "<artificial>") != 0 && strcmp(name, "ld-temp.o") != 0;
}

static size_t index_size(const ProfSymbols *symbols)
{
    return symbols->count * (sizeof(ProfSymbolLinks) + 3 * sizeof(uint32_t));
}

static bool make_index(ProfSymbols *symbols)
{
    void *index =
        mmap(NULL, index_size(symbols), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (index == MAP_FAILED)
        return false;
    symbols->links = index;
    symbols->by_name = (uint32_t *)(symbols->links + symbols->count);
    symbols->by_address = symbols->by_name + symbols->count;

    /* Each source file is followed by its static symbols. */
    for (uint32_t number = 1, source = 0; number < symbols->count; number++) {
        const Elf64_Sym *symbol = &symbols->symbols[number];
        const char *name = prof_symbols_name(symbols, number);
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FILE)
            source = is_source_file(name) ? number : 0;
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !symbol->st_value || !*name)
            continue;
        bool is_static = ELF64_ST_BIND(symbol->st_info) == STB_LOCAL &&
                         ELF64_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT;
        uint32_t *first_alike = slot_of_name(symbols, number);
        symbols->links[number] = (ProfSymbolLinks){is_static ? source : 0, *first_alike};
        *first_alike = number;
        /* Of several names for one function, the global ones come last, and win. */
        *slot_of_address(symbols, symbol->st_value) = number;
    }
    return true;
}

bool prof_symbols_read(ProfSymbols *symbols, ProfElfFile file, uint32_t type)
{
    *symbols = (ProfSymbols){0};
    const Elf64_Shdr *table = prof_elf_section_of_type(file, type);
    uint64_t count = table ? table->sh_size / sizeof(Elf64_Sym) : 0;
    if (count == 0 || count > UINT32_MAX)
        return false;
    symbols->count = (uint32_t)count;
    symbols->symbols = prof_elf_table(file, table->sh_offset, count, sizeof(Elf64_Sym));
    symbols->names = prof_elf_texts(file, table->sh_link, &symbols->names_size);
    return symbols->symbols && symbols->names && make_index(symbols);
}

void prof_symbols_clear(ProfSymbols *symbols)
{
    if (symbols->links)
        munmap(symbols->links, index_size(symbols));
    *symbols = (ProfSymbols){0};
}

uint32_t prof_symbols_find(const ProfSymbols *symbols, uint64_t address)
{
    return symbols->links ? *slot_of_address(symbols, address) : 0;
}

uint32_t prof_symbols_first_alike(const ProfSymbols *symbols, uint32_t number)
{
    return *slot_of_name(symbols, number);
}
