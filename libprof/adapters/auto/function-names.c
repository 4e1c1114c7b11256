#include "adapters/auto/function-names.h"

#include "adapters/auto/patterns.h"
#include "base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The demangler of GCC's C++ runtime, in the form that needs no malloc(). Returns 0 on success. */
int __gcclibcxx_demangle_callback(const char *mangled,
                                  void (*append)(const char *piece, size_t length, void *data),
                                  void *data);

static char symbol[PROF_MAX_FUNCTION_NAME], demangled[PROF_MAX_FUNCTION_NAME];
static size_t demangled_length;

static void append(const char *piece, size_t length, void *unused)
{
    (void)unused;
    size_t room = sizeof demangled - 1 - demangled_length;
    length = length < room ? length : room;
    *(char *)mempcpy(demangled + demangled_length, piece, length) = '\0';
    demangled_length += length;
}

static char *demangle(const char *raw)
{
    /* A suffix such as .lto_priv.0 is the compiler's, and @GLIBC_2.34 the linker's. */
    snprintf(symbol, sizeof symbol, "%.*s", (int)strcspn(raw + 1, ".@") + 1, raw);
    demangled_length = 0;
    bool is_cxx =
        strncmp(symbol, "_Z", 2) == 0 && __gcclibcxx_demangle_callback(symbol, append, NULL) == 0;
    return is_cxx ? demangled : symbol;
}

/* For a function with no symbol: "file+0xoffset", as addr2line takes them. */
static char *name_by_offset(const ProfModule *module, void *address)
{
    const char *file = !module ? "" : module->is_program ? program_invocation_name : module->path;
    snprintf(symbol, sizeof symbol, "%s+0x%" PRIxPTR, basename(file),
             (uintptr_t)address - (module ? module->bias : 0));
    return symbol;
}

static bool is_wanted(const char *name)
{
    static const ProfPatterns *included, *excluded;
    static bool are_read;
    if (!are_read) {
        included = prof_patterns_parse(secure_getenv("PROF_INCLUDE"));
        excluded = prof_patterns_parse(secure_getenv("PROF_EXCLUDE"));
        are_read = true;
    }
    return (!included || prof_patterns_match(included, name)) &&
           !prof_patterns_match(excluded, name);
}

bool prof_name_function(ProfModule *module, void *address, char name[PROF_MAX_NAME + 1])
{
    const char *raw = module ? prof_module_symbol(module, address) : NULL;
    char *full = raw ? demangle(raw) : name_by_offset(module, address);
    /* Templates can exceed the limit on a name's length. A hash keeps the shortened names apart. */
    const int kept = PROF_MAX_NAME - sizeof "…01234567";
    if (raw && strlen(full) > PROF_MAX_NAME)
        snprintf(name, PROF_MAX_NAME + 1, "%.*s…%08" PRIx32, kept, full, prof_hash_text(raw));
    else
        snprintf(name, PROF_MAX_NAME + 1, "%.*s", PROF_MAX_NAME, full);
    return is_wanted(full);
}
