#include "adapters/openmp/constructs.h"

#include "adapters/openmp/bound-runtime.h"
#include "base/hash.h"
#include "segment/code-address.h"
#include "segment/loaded-code.h"

#define TABLE_BITS 14
#define MAX_CONSTRUCTS 8192

const char prof_adapter_name[] = "openmp";

/* Entries are never removed. */
static struct {
    uint64_t key;
    const ProfOmpConstruct *construct; /* NULL while it is being made */
} known[1 << TABLE_BITS];
static unsigned known_count;

/* Never 0. It has the library's build, since another may be loaded in its place. */
static uint64_t key_of(ProfOmpCall call)
{
    uint64_t key = prof_hash_word((uintptr_t)call.symbol, (uintptr_t)call.address);
    ProfLoadedCode code;
    if (prof_loaded_code_find(call.address, &code) && !prof_loaded_code_is_program(&code)) {
        ProfElfStart start = prof_loaded_code_examine(&code);
        key = prof_hash_bytes(key, start.build_id, start.build_id ? PROF_MIN_BUILD_ID : 0);
    }
    return key | 1;
}

/* With debug information, clang says where the construct is. */
static bool name_by_place(ProfOmpCall call, ProfSite_ *site, char *name, char *file)
{
    char function[PROF_MAX_NAME / 2], line[16];
    if (!call.place || !call.place->source ||
        sscanf(call.place->source, ";%1023[^;];%511[^;];%9[0-9]", file, function, line) != 3 ||
        *line == '0')
        return false;
    snprintf(name, PROF_MAX_NAME, "%s::%s@%s", function, call.kind, line);
    site->file = file;
    site->line = (uint32_t)strtoul(line, NULL, 10);
    return true;
}

/* A reader then looks the address up. */
static void name_by_address(ProfOmpCall call, char *name)
{
    ProfLoadedCode code;
    size_t length = (size_t)snprintf(name, PROF_MAX_NAME, "%s@", call.kind);
    if (!prof_loaded_code_find(call.address, &code) ||
        !prof_loaded_code_format(&code, name + length, PROF_MAX_NAME - length))
        name[length - 1] = '\0';
}

static ProfOmpConstruct find_functions(ProfOmpCall call)
{
    ProfOmpConstruct construct = {.next = prof_omp_runtime_function(call.symbol, call.address)};
    int (*may_cancel)(void) =
        call.barrier ? prof_omp_runtime_function("omp_get_cancellation", call.address) : NULL;
    if (may_cancel && !may_cancel())
        construct.barrier = prof_omp_runtime_function(call.barrier, call.address);
    if (call.invoker)
        construct.invoker = prof_omp_runtime_function(call.invoker, call.address);
    return construct;
}

static __attribute__((noinline, cold)) const ProfOmpConstruct *make(ProfOmpCall call)
{
    static unsigned task_count;
    struct {
        ProfOmpConstruct construct;
        ProfSite_ site;
        char name[PROF_MAX_NAME], file[PROF_MAX_NAME];
    } *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->construct = find_functions(call);
    if (call.kind && prof_adapter()) {
        made->site = (ProfSite_){.version = 1, .name = made->name};
        if (!name_by_place(call, &made->site, made->name, made->file))
            name_by_address(call, made->name);
        made->construct.site = &made->site;
        if (strcmp(call.kind, PROF_CONSTRUCT_TASK) == 0)
            made->construct.number = prof_add(task_count, 1) - 1;
    }
    return &made->construct;
}

/* Threads that come at once each make one, and all but the first free theirs. */
static const ProfOmpConstruct *obtain(ProfOmpCall call, const ProfOmpConstruct **entry)
{
    const ProfOmpConstruct *construct = prof_acquire(*entry);
    if (construct)
        return construct;
    int saved_errno = errno;
    const ProfOmpConstruct *made = make(call);
    if (prof_swap_if(*entry, construct, made))
        construct = made;
    else
        free((void *)made);
    errno = saved_errno;
    return construct;
}

ProfOmpConstruct prof_omp_construct_of(ProfOmpCall call)
{
    uint64_t key = key_of(call);
    const ProfOmpConstruct *construct = NULL;
    for (size_t at = key >> (64 - TABLE_BITS);; at = (at + 1) % (1 << TABLE_BITS)) {
        uint64_t found = prof_load(known[at].key);
        if (!found && prof_load(known_count) >= MAX_CONSTRUCTS)
            break;
        if (!found && prof_swap_if(known[at].key, found, key)) {
            prof_add(known_count, 1);
            found = key;
        }
        if (found == key) {
            construct = obtain(call, &known[at].construct);
            break;
        }
    }
    if (!construct && call.kind && prof_adapter())
        prof_adapter()->count_loss(PROF_LOSS_MEMORY, NULL);
    return construct ? *construct : find_functions(call);
}
