#include "adapters/auto/functions.h"

#include "adapters/auto/bump-allocator.h"
#include "adapters/auto/first-call.h"
#include "adapters/auto/function-names.h"
#include "segment/code-address.h"

#include <errno.h>

ProfFunction *prof_function_chains[1 << PROF_FUNCTION_CHAIN_BITS];
void *prof_ignored_functions[PROF_IGNORED_SLOTS];

ProfFunction *prof_function_find(void *address)
{
    ProfFunction *function = prof_acquire(*prof_function_chain(address));
    while (function && (function->address != address ||
                        (function->library && !prof_module_is_loaded(function->library))))
        function = function->next;
    return function;
}

static const char *location_of(const ProfModule *module, void *address)
{
    ProfCodeAddress code = {module->real_path, strlen(module->real_path),
                            (uintptr_t)address - module->bias, module->build_id,
                            module->modified_ns};
    char text[PROF_MAX_TEXT + 1];
    return prof_code_address_format(&code, text, sizeof text) ? prof_bump_copy_text(text) : NULL;
}

typedef struct {
    void *address;
    ProfFunction *added;
} Addition;

static bool add(void *data)
{
    Addition *addition = data;
    void *address = addition->address;
    addition->added = prof_function_find(address);
    if (addition->added)
        return true;

    const ProfModule *module = prof_module_at(address);
    char name[PROF_MAX_NAME + 1];
    bool is_wanted = prof_name_function(module, address, name);
    const char *kept = is_wanted ? prof_bump_copy_text(name) : NULL;
    ProfFunction *function = kept || !is_wanted ? prof_bump_allocate(sizeof *function) : NULL;
    if (!function)
        return false;
    *function =
        (ProfFunction){.timed.site = {.version = 1, .name = kept},
                       .timed.location = kept && module ? location_of(module, address) : NULL,
                       .address = address,
                       .library = module && !module->is_program ? module : NULL,
                       .next = *prof_function_chain(address)};
    prof_publish(*prof_function_chain(address), function);
    if (!is_wanted)
        prof_function_ignore(function);
    addition->added = function;
    return true;
}

ProfFunction *prof_function_add(void *address)
{
    Addition addition = {address, NULL};
    int saved_errno = errno;
    if (prof_first_call_run(NULL, add, &addition) && !addition.added && prof_private_start())
        prof_private_count_loss(PROF_LOSS_MEMORY, 0);
    errno = saved_errno;
    return addition.added;
}
