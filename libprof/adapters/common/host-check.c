#include "adapters/common/host-check.h"

#include "adapters/common/adapter.h"
#include "adapters/common/dynamic-section.h"
#include "segment/launcher.h"

#include <stdlib.h>

static bool needs_libprof(const ElfW(Dyn) * first, uintptr_t bias)
{
    const char *texts = prof_dynamic_table(first, bias, DT_STRTAB);
    for (const ElfW(Dyn) *entry = first; texts && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strcmp(texts + entry->d_un.d_val, LIBPROF_SONAME) == 0)
            return true;
    return false;
}

static int links_libprof(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size, (void)data;
    for (size_t i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_DYNAMIC)
            return strcmp(basename(module->dlpi_name), "libprof-layer.so") != 0 &&
                   needs_libprof((const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr),
                                 module->dlpi_addr);
    return false;
}

bool prof_adapter_start_if_wanted(void)
{
    const char *unasked = secure_getenv(PROF_UNASKED_VARIABLE);
    return !(unasked && strstr(unasked, prof_adapter_name) &&
             dl_iterate_phdr(links_libprof, NULL)) &&
           prof_adapter();
}
