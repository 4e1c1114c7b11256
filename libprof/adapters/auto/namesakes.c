#include "adapters/auto/namesakes.h"

#include "adapters/auto/bump-allocator.h"
#include "adapters/auto/unnamed-types.h"
#include "base/hash.h"

#include <stdio.h>
#include <string.h>

#define CHAINS 16384

static bool is_namesake(const ProfSymbols *symbols, uint32_t number, const char *name,
                        uint32_t other)
{
    const char *symbol = prof_symbols_name(symbols, number);
    const char *other_symbol = prof_symbols_name(symbols, other);
    bool is_alias = prof_symbols_find(symbols, symbols->symbols[other].st_value) != other;
    if (other == number || is_alias || prof_symbol_is_clone(other_symbol))
        return false;

    size_t length = prof_symbol_stem_length(symbol);
    if (length == prof_symbol_stem_length(other_symbol) &&
        memcmp(symbol, other_symbol, length) == 0 && !prof_symbol_has_unnamed_type(symbol))
        return true;
    /* Within a file, other symbols of one name are the forms of a constructor or destructor. */
    uint32_t source = symbols->links[number].source;
    if (!prof_symbol_is_cxx(symbol) ||
        (source == symbols->links[other].source &&
         (source || prof_symbols_are_variants(symbol, other_symbol))) ||
        prof_symbol_loose_hash(symbol) != prof_symbol_loose_hash(other_symbol))
        return false;

    static char other_name[PROF_MAX_FUNCTION_NAME];
    prof_demangle_stably(symbols, other, other_name);
    return strcmp(name, other_name) == 0;
}

/* A global function comes first, so that it keeps its plain name. */
static uint64_t order_of(const ProfSymbols *symbols, uint32_t number)
{
    return (uint64_t)(ELF64_ST_BIND(symbols->symbols[number].st_info) == STB_LOCAL) << 32 | number;
}

void prof_namesakes_ending(const ProfSymbols *symbols, uint32_t number, const char *name,
                           char *ending, size_t size)
{
    const char *source = prof_symbols_source(symbols, number);
    bool has_namesake = false;
    unsigned place = 1;
    for (uint32_t other = prof_symbols_first_alike(symbols, number); other;
         other = symbols->links[other].next_alike) {
        bool comes_before = order_of(symbols, other) < order_of(symbols, number) &&
                            strcmp(source, prof_symbols_source(symbols, other)) == 0;
        if ((comes_before || !has_namesake) && is_namesake(symbols, number, name, other)) {
            has_namesake = true;
            place += comes_before;
        }
    }
    char count[16] = "";
    if (place > 1)
        snprintf(count, sizeof count, "#%u", place);
    bool has_source = has_namesake && *source;
    snprintf(ending, size, "%s%.100s%s", has_source ? "@" : "", has_source ? source : "", count);
}

typedef struct Claim {
    uint64_t name; /* a hash */
    const char *path;
    struct Claim *next;
} Claim;

bool prof_namesakes_claim(const ProfModule *module, const char *name, const char *ending)
{
    static Claim *chains[CHAINS];
    uint64_t hash = prof_hash_bytes(PROF_HASH_START, name, strlen(name));
    hash = prof_hash_bytes(hash, ending, strlen(ending));
    Claim **chain = &chains[hash % CHAINS];
    for (const Claim *claim = *chain; claim; claim = claim->next)
        if (claim->name == hash)
            return strcmp(claim->path, module->real_path) == 0;

    Claim *claim = prof_bump_allocate(sizeof *claim);
    if (claim) {
        *claim = (Claim){hash, module->real_path, *chain};
        *chain = claim;
    }
    return true;
}
