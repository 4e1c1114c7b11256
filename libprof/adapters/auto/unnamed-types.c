#include "adapters/auto/unnamed-types.h"

#include "adapters/auto/bump-allocator.h"
#include "adapters/auto/name-scanner.h"
#include "base/demangle.h"
#include "base/hash.h"

#include <stdio.h>
#include <string.h>

#define CHAINS 4096

/* The scope of the entry which records that a source file's types have been collected. */
#define COLLECTED 0

typedef struct Type {
    const ProfSymbols *symbols;
    uint64_t scope;
    uint32_t source; /* as in ProfSymbolLinks */
    uint32_t number; /* the compiler's */
    bool is_lambda;
    struct Type *next;
} Type;

static Type *chains[CHAINS];
static char demangled[PROF_MAX_FUNCTION_NAME];

static Type **chain_of(uint64_t scope, uint32_t source)
{
    return &chains[(scope == COLLECTED ? source : scope) % CHAINS];
}

/* Returns whether the type is new. */
static bool add_type(Type type)
{
    Type **chain = chain_of(type.scope, type.source);
    for (Type *old = *chain; old; old = old->next) {
        if (old->symbols == type.symbols && old->scope == type.scope &&
            old->source == type.source && old->number == type.number) {
            old->is_lambda |= type.is_lambda;
            return false;
        }
    }
    Type *added = prof_bump_allocate(sizeof *added);
    if (added) {
        type.next = *chain;
        *added = type;
        *chain = added;
    }
    return added != NULL;
}

static void collect_from_symbol(const ProfSymbols *symbols, uint32_t number)
{
    const char *symbol = prof_symbols_name(symbols, number);
    if (ELF64_ST_TYPE(symbols->symbols[number].st_info) != STT_FUNC ||
        !symbols->symbols[number].st_value || !prof_symbol_has_unnamed_type(symbol))
        return;
    prof_demangle(symbol, demangled);
    ProfNameScanner scanner;
    prof_name_scanner_start(&scanner, demangled);
    for (ProfUnnamedType found; prof_name_scanner_next(&scanner, &found);)
        add_type(
            (Type){.symbols = symbols,
                   .scope = found.scope,
                   .source = symbols->links[number].source,
                   .number = found.number,
                   .is_lambda = strncmp(found.end, "::operator()", strlen("::operator()")) == 0});
}

/* Collects one source file's types, once. Source 0 has the functions whose file is unknown. */
static void collect(const ProfSymbols *symbols, uint32_t source)
{
    if (!add_type((Type){.symbols = symbols, .scope = COLLECTED, .source = source}))
        return;
    for (uint32_t number = source + 1; number < symbols->count; number++) {
        if (source && ELF64_ST_TYPE(symbols->symbols[number].st_info) == STT_FILE)
            break;
        if (symbols->links[number].source == source)
            collect_from_symbol(symbols, number);
    }
}

/* After link-time optimisation some functions have no known file, and may belong to any. */
static void collect_for(const ProfSymbols *symbols, uint32_t source)
{
    collect(symbols, 0);
    if (source)
        collect(symbols, source);
    else if (add_type((Type){.symbols = symbols, .scope = COLLECTED, .source = UINT32_MAX}))
        for (uint32_t number = 1; number < symbols->count; number++)
            if (symbols->links[number].source)
                collect(symbols, symbols->links[number].source);
}

static bool is_neighbour(const Type *type, const Type *other)
{
    return other->symbols == type->symbols && other->scope == type->scope &&
           (other->source == type->source || !other->source || !type->source);
}

/* Finds the last entry for the type of that number, and whether any says that it is a lambda. There
 * are several if functions from different files mention it. */
static const Type *sum_up(const Type *type, uint32_t number, bool *is_lambda)
{
    const Type *last = NULL;
    *is_lambda = false;
    for (const Type *each = *chain_of(type->scope, 0); each; each = each->next) {
        if (each->number == number && is_neighbour(type, each)) {
            *is_lambda |= each->is_lambda;
            last = each;
        }
    }
    return last;
}

static int write_name(char *out, size_t size, Type type)
{
    bool is_lambda, is_other_lambda;
    sum_up(&type, type.number, &is_lambda);
    unsigned place = 1;
    for (const Type *other = *chain_of(type.scope, 0); other; other = other->next)
        place += other->number < type.number && is_neighbour(&type, other) &&
                 sum_up(&type, other->number, &is_other_lambda) == other &&
                 is_other_lambda == is_lambda;
    return snprintf(out, size, "%s#%u", is_lambda ? "lambda" : "unnamed", place);
}

void prof_demangle_stably(const ProfSymbols *symbols, uint32_t number,
                          char name[PROF_MAX_FUNCTION_NAME])
{
    const char *symbol = prof_symbols_name(symbols, number);
    if (!prof_symbol_has_unnamed_type(symbol)) {
        prof_demangle(symbol, name);
        return;
    }
    uint32_t source = symbols->links[number].source;
    collect_for(symbols, source);
    prof_demangle(symbol, demangled);

    /* Where `demangled` was cut short depends on how many digits the compiler's numbers have, so
     * the name stops well before that. */
    const size_t size = PROF_MAX_FUNCTION_NAME / 2;
    const char *rest = demangled;
    size_t length = 0;
    ProfNameScanner scanner;
    prof_name_scanner_start(&scanner, demangled);
    for (ProfUnnamedType found; length < size && prof_name_scanner_next(&scanner, &found);) {
        length +=
            (size_t)snprintf(name + length, size - length, "%.*s", (int)(found.start - rest), rest);
        Type type = {
            .symbols = symbols, .scope = found.scope, .source = source, .number = found.number};
        if (length < size)
            length += (size_t)write_name(name + length, size - length, type);
        rest = found.end;
    }
    if (length < size)
        *(char *)mempcpy(name + length, rest, strnlen(rest, size - length)) = '\0';
}
