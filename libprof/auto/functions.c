#include "auto/functions.h"

#include "auto/modules.h"
#include "auto/naming.h"
#include "auto/store.h"
#include "record/collectors.h"
#include "segment/atomics.h"
#include "segment/hash.h"

#define CHAINS 32768

typedef struct Function {
    void *address;
    const ProfModule *library; /* NULL in the program itself, which is never unloaded */
    const struct Function *next;
    ProfSite_ site; /* with no name if it is left out */
} Function;

static const Function *chains[CHAINS];
static bool is_full;

/* A host may have its own, instrumented, open() or mmap(). */
static __attribute__((tls_model("initial-exec"))) _Thread_local bool is_adding;

static inline const Function **chain_of(void *address)
{
    return &chains[prof_hash_pointer(address) % CHAINS];
}

static inline const Function *find(void *address)
{
    const Function *function = prof_acquire(*chain_of(address));
    while (function && (function->address != address ||
                        (function->library && !prof_module_is_loaded(function->library))))
        function = function->next;
    return function;
}

static const Function *add(void *address)
{
    ProfModule *module = prof_module_at(address);
    char name[PROF_MAX_NAME + 1];
    bool is_wanted = prof_name_function(module, address, name);
    const char *kept = is_wanted ? prof_store_text(name) : NULL;
    Function *function = kept || !is_wanted ? prof_store_allocate(sizeof *function) : NULL;
    if (!function) {
        prof_store(is_full, true);
        return NULL;
    }
    *function = (Function){.address = address,
                           .library = module && !module->is_program ? module : NULL,
                           .next = *chain_of(address),
                           .site = {.version = 1, .name = kept}};
    prof_publish(*chain_of(address), function);
    return function;
}

__attribute__((noinline)) static const Function *find_or_add(void *address)
{
    if (is_adding)
        return NULL;
    is_adding = true;
    prof_fence_for_signals();
    int saved_errno = errno;
    const Function *function = NULL;
    bool is_recording = prof_private_start();
    if (is_recording && !prof_load(is_full)) {
        prof_private_lock();
        function = find(address);
        function = function ? function : add(address);
        prof_private_unlock();
    }
    if (!function && is_recording)
        prof_private_count_loss(PROF_LOSS_MEMORY, 0);
    errno = saved_errno;
    prof_fence_for_signals();
    is_adding = false;
    return function;
}

ProfSite_ *prof_function_site(void *address, bool may_be_new)
{
    const Function *function = find(address);
    if (!function && may_be_new)
        function = find_or_add(address);
    return function && function->site.name ? (ProfSite_ *)&function->site : NULL;
}
