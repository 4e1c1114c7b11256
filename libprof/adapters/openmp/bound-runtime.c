#include "adapters/openmp/bound-runtime.h"

#include "adapters/common/dynamic-section.h"
#include "adapters/common/runtime-function.h"
#include "segment/loaded-code.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static bool is_of_openmp(const char *name)
{
    return strncmp(name, "omp_", 4) == 0 || strncmp(name, "GOMP_", 5) == 0 ||
           strncmp(name, "__kmpc_", 7) == 0;
}

/* The path of the library that one of these relocations has been resolved to, or NULL. */
static const char *find_bound(const struct link_map *module, long table_tag, long size_tag)
{
    const ElfW(Rela) *table = prof_dynamic_table(module->l_ld, module->l_addr, table_tag);
    const ElfW(Sym) *symbols = prof_dynamic_table(module->l_ld, module->l_addr, DT_SYMTAB);
    const char *texts = prof_dynamic_table(module->l_ld, module->l_addr, DT_STRTAB);
    size_t count = table && symbols && texts ? prof_dynamic_value(module->l_ld, size_tag) : 0;
    for (size_t i = 0; i < count / sizeof *table; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        if (symbol == symbols || !is_of_openmp(texts + symbol->st_name))
            continue;
        const void *target = *(void *const *)(module->l_addr + table[i].r_offset);
        ProfLoadedCode code;
        /* A function that is not yet bound points into its own module. */
        if (prof_loaded_code_find(target, &code) && code.module != module &&
            !prof_is_in_adapter(target))
            return code.module->l_name;
    }
    return NULL;
}

void *prof_omp_runtime_function(const char *name, const void *caller)
{
    int saved_errno = errno;
    ProfLoadedCode code;
    const char *runtime = NULL;
    /* The program itself is bound to the first runtime, which the usual search finds. */
    if (prof_loaded_code_find(caller, &code) && !prof_loaded_code_is_program(&code)) {
        runtime = find_bound(code.module, DT_JMPREL, DT_PLTRELSZ);
        runtime = runtime ? runtime : find_bound(code.module, DT_RELA, DT_RELASZ);
    }
    void *function = runtime ? prof_library_function(runtime, name) : NULL;
    /* The function is remembered, so its library must stay. */
    if (function)
        dlopen(runtime, RTLD_LAZY | RTLD_NOLOAD);
    dlerror();
    errno = saved_errno;
    return function ? function : prof_runtime_function(name, caller);
}
