#include "adapters/auto/functions.h"

#include "adapters/auto/bump-allocator.h"
#include "adapters/auto/function-names.h"
#include "adapters/auto/modules.h"
#include "base/atomics.h"
#include "base/hash.h"
#include "base/own-stack.h"
#include "segment/code-address.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CHAINS 32768

typedef struct Function {
    void *address;
    const ProfModule *library; /* NULL in the program itself, which is never unloaded */
    const struct Function *next;
    ProfTimedFunction timed; /* its name is NULL if the function is left out */
} Function;

static const Function *chains[CHAINS];
static bool is_full;

/* Stops recursion: the host may have its own, instrumented, open() or mmap(). */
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

typedef struct {
    void *address;
    const Function *added;
} Addition;

static const char *location_of(const ProfModule *module, void *address)
{
    ProfCodeAddress code = {module->real_path, strlen(module->real_path),
                            (uintptr_t)address - module->bias, module->build_id,
                            module->modified_ns};
    char text[PROF_MAX_TEXT + 1];
    return prof_code_address_format(&code, text, sizeof text) ? prof_bump_copy_text(text) : NULL;
}

static void add(void *data)
{
    Addition *addition = data;
    void *address = addition->address;
    const ProfModule *module = prof_module_at(address);
    char name[PROF_MAX_NAME + 1];
    bool is_wanted = prof_name_function(module, address, name);
    const char *kept = is_wanted ? prof_bump_copy_text(name) : NULL;
    Function *function = kept || !is_wanted ? prof_bump_allocate(sizeof *function) : NULL;
    if (!function) {
        prof_store(is_full, true);
        return;
    }
    *function =
        (Function){.address = address,
                   .library = module && !module->is_program ? module : NULL,
                   .next = *chain_of(address),
                   .timed = {.site = {.version = 1, .name = kept},
                             .location = kept && module ? location_of(module, address) : NULL}};
    prof_publish(*chain_of(address), function);
    addition->added = function;
}

/* Not through the C library, whose function the host may have replaced with an instrumented one. */
static uint64_t swap_signal_mask(uint64_t mask)
{
    uint64_t old = 0;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &old, sizeof mask);
    return old;
}

static const Function *add_under_lock(void *address)
{
    if (!prof_private_start())
        return NULL;
    prof_private_lock();
    Addition addition = {address, find(address)};
    if (!addition.added)
        prof_call_on_own_stack(add, &addition); /* the demangler needs tens of kilobytes */
    prof_private_unlock();
    if (!addition.added)
        prof_private_count_loss(PROF_LOSS_MEMORY, 0);
    return addition.added;
}

__attribute__((noinline)) static const Function *find_or_add(void *address)
{
    if (is_adding)
        return NULL;
    int saved_errno = errno;
    const Function *function = NULL;
    if (!prof_load(is_full)) {
        /* A signal handler that jumped out of here would leave is_adding set for good. */
        uint64_t signals = swap_signal_mask(UINT64_MAX);
        is_adding = true;
        function = add_under_lock(address);
        is_adding = false;
        swap_signal_mask(signals);
    } else if (prof_private_start()) {
        prof_private_count_loss(PROF_LOSS_MEMORY, 0);
    }
    errno = saved_errno;
    return function;
}

ProfTimedFunction *prof_function_at(void *address, bool may_be_new)
{
    const Function *function = find(address);
    if (!function && may_be_new)
        function = find_or_add(address);
    return function && function->timed.site.name ? (ProfTimedFunction *)&function->timed : NULL;
}
