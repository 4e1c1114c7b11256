#include "record/store/function-identity.h"

#include "base/hash.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

typedef struct {
    const char *name;
    uintptr_t start;
} Module;

/* Not dladdr(), which waits for the loader's lock. */
static Module module_of(const void *address)
{
#ifdef DLFO_EH_SEGMENT_TYPE
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) == 0)
        return (Module){found.dlfo_link_map->l_name, (uintptr_t)found.dlfo_map_start};
#endif
    (void)address;
    return (Module){"", 0};
}

static bool is_header(const char *file)
{
    static const char *const sources[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".cu", ".hip"};
    const char *ending = strrchr(file, '.');
    for (size_t i = 0; ending && i < sizeof sources / sizeof *sources; i++)
        if (strcmp(ending, sources[i]) == 0)
            return false;
    return true;
}

static uint64_t hash_of(uint64_t hash, const char *text)
{
    return prof_hash_bytes(hash, text, strlen(text));
}

void prof_function_identify(ProfSegFunction *function, const ProfFunctionSite_ *site,
                            const ProfSignature *parsed)
{
    const char *file = site->site.file;
    Module module = module_of(site);
    uint64_t in_module = hash_of(PROF_HASH_START, module.name);
    uint64_t in_file = hash_of(PROF_HASH_START, basename(file));

    function->signature =
        hash_of(PROF_HASH_START, site->signature ? site->signature : site->site.name);
    function->place = prof_hash_word(in_file, site->site.line);
    function->site = prof_hash_word(in_module, (uintptr_t)site - module.start);
    /* The name is the function's own __func__. */
    function->body =
        prof_hash_word(hash_of(in_module, file), (uintptr_t)site->site.name - module.start);
    function->module = 0;
    if (parsed->has_local_type) {
        function->signature = prof_hash_word(function->signature, function->site);
    } else if (is_header(file)) {
        function->body = in_file;
        /* The linker has merged the equal instances within a module. */
        if (parsed->is_template)
            function->module = in_module;
        else
            function->site = 0;
    }
}

bool prof_functions_are_same(const ProfSegFunction *a, const ProfSegFunction *b)
{
    if (a->signature != b->signature)
        return false;
    return a->place != b->place ? a->body == b->body : a->site == b->site || a->module != b->module;
}
