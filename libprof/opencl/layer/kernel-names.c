#include "opencl/layer/kernel-names.h"

#include "base/demangle.h"
#include "base/hash.h"
#include "base/long-names.h"
#include "base/own-stack.h"
#include "record/plugin/device-api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEMANGLED 240

void prof_kernel_name_shorten(char *text, size_t most)
{
    /* Well short of the limit, so that it also fits whole in a variant's text. */
    if (strlen(text) > most)
        prof_name_shorten(text, most * 3 / 4, text, prof_hash_text(text));
}

typedef struct {
    const char *symbol;
    char name[PROF_MAX_FUNCTION_NAME];
} Demangling;

static void demangle(void *data)
{
    Demangling *work = data;
    prof_demangle(work->symbol, work->name);
}

/* Returns (transfer full) (nullable). */
static char *dup_description(const char *symbol)
{
    /* SYCL names a kernel after a type. */
    static const char of_type[] = "typeinfo name for ";
    Demangling *work = malloc(sizeof *work);
    if (!work)
        return NULL;
    work->symbol = symbol;
    prof_private_lock();
    prof_call_on_own_stack(demangle, work);
    prof_private_unlock();
    char *name = work->name, *description = NULL;
    name += strncmp(name, of_type, strlen(of_type)) == 0 ? strlen(of_type) : 0;
    prof_kernel_name_shorten(name, MAX_DEMANGLED);
    if (!prof_symbol_is_cxx(name) && asprintf(&description, PROF_DEMANGLED "%s", name) < 0)
        description = NULL;
    free(work);
    return description;
}

ProfRef prof_kernel_name_store(char *symbol)
{
    if (!symbol)
        return prof_private_name(NULL);
    /* Only the whole symbol can be demangled. */
    char *whole = prof_symbol_is_cxx(symbol) ? strdup(symbol) : NULL;
    prof_kernel_name_shorten(symbol, PROF_MAX_NAME);
    ProfRef name = prof_private_name(symbol);
    char *description =
        whole && name && !prof_private_is_described(name) ? dup_description(whole) : NULL;
    if (description)
        prof_private_describe(name, description);
    free(description);
    free(whole);
    return name;
}
