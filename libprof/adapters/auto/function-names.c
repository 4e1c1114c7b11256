#include "adapters/auto/function-names.h"

#include "adapters/auto/namesakes.h"
#include "adapters/auto/patterns.h"
#include "adapters/auto/unnamed-types.h"
#include "base/hash.h"
#include "base/long-names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ENDING 256 /* with its NUL */

typedef struct {
    const char *symbol; /* "" if it has none */
    char name[PROF_MAX_FUNCTION_NAME];
    char ending[MAX_ENDING]; /* tells it from other functions of that name */
} Naming;

static const char *file_name_of(const ProfModule *module)
{
    return !module ? "" : basename(module->is_program ? program_invocation_name : module->path);
}

static void tell_from_other_modules(Naming *naming, const ProfModule *module)
{
    size_t length = strlen(naming->ending);
    for (unsigned place = 1; !prof_namesakes_claim(module, naming->name, naming->ending); place++) {
        char *end = naming->ending + length;
        end += snprintf(end, MAX_ENDING - length, "@%.100s", file_name_of(module));
        if (place > 1)
            snprintf(end, (size_t)(naming->ending + MAX_ENDING - end), "#%u", place);
    }
}

static void find_name(Naming *naming, const ProfModule *module, void *address)
{
    uintptr_t offset = (uintptr_t)address - (module ? module->bias : 0);
    uint32_t number = module ? prof_symbols_find(&module->symbols, offset) : 0;
    naming->symbol = number ? prof_symbols_name(&module->symbols, number) : "";
    *naming->ending = '\0';
    if (number) {
        prof_demangle_stably(&module->symbols, number, naming->name);
        prof_namesakes_ending(&module->symbols, number, naming->name, naming->ending, MAX_ENDING);
    } else {
        /* As addr2line takes them. */
        snprintf(naming->name, sizeof naming->name, "%s+0x%" PRIxPTR, file_name_of(module), offset);
    }
    /* C++'s inline functions and templates are weak, and the same wherever they are compiled. */
    bool is_shared = number && prof_symbol_is_cxx(naming->symbol) &&
                     ELF64_ST_BIND(module->symbols.symbols[number].st_info) == STB_WEAK;
    if (module && !is_shared)
        tell_from_other_modules(naming, module);
}

static uint32_t hash_of(const Naming *naming)
{
    if (!prof_symbol_has_unnamed_type(naming->symbol))
        return prof_hash_text(naming->symbol);
    uint64_t hash = prof_symbol_stable_hash(naming->symbol);
    return (uint32_t)(prof_hash_bytes(hash, naming->name, strlen(naming->name)) >> 32);
}

/* Templates can exceed the limit on a name's length. A hash keeps the shortened names apart. */
static void write_name(const Naming *naming, char name[PROF_MAX_NAME + 1])
{
    size_t room = PROF_MAX_NAME - strlen(naming->ending), length = strlen(naming->name);
    if (length > room)
        prof_name_shorten(name, room, naming->name, hash_of(naming));
    else
        memcpy(name, naming->name, length + 1);
    memcpy(strchr(name, '\0'), naming->ending, strlen(naming->ending) + 1);
}

static bool matches(const ProfPatterns *patterns, const Naming *naming, const char *zone_name)
{
    bool is_fortran = !prof_symbol_is_cxx(naming->symbol) && strstr(naming->name, "::");
    return patterns && (prof_patterns_match(patterns, naming->name) ||
                        (*naming->ending && prof_patterns_match(patterns, zone_name)) ||
                        (is_fortran && prof_patterns_match(patterns, naming->symbol)));
}

static bool is_wanted(const Naming *naming, const char *zone_name)
{
    static const ProfPatterns *included, *excluded;
    static bool are_read;
    if (!are_read) {
        included = prof_patterns_parse(secure_getenv("PROF_INCLUDE"));
        excluded = prof_patterns_parse(secure_getenv("PROF_EXCLUDE"));
        are_read = true;
    }
    return (!included || matches(included, naming, zone_name)) &&
           !matches(excluded, naming, zone_name);
}

bool prof_name_function(const ProfModule *module, void *address, char name[PROF_MAX_NAME + 1])
{
    static Naming naming;
    find_name(&naming, module, address);
    write_name(&naming, name);
    return is_wanted(&naming, name);
}
