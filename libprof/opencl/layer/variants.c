#include "opencl/layer/variants.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "record/plugin/device-api.h"

#include <pthread.h>
#include <string.h>

#define CHAINS 512

/* In the segment, so that PROF_MEMORY covers it. */
typedef struct Function {
    struct Function *next;
    cl_device_id device;
    ProfRef name, other;
    uint32_t count;
    uint64_t hashes[PROF_MAX_VARIANTS];
    ProfRef texts[PROF_MAX_VARIANTS];
} Function;

static pthread_mutex_t add_lock = PTHREAD_MUTEX_INITIALIZER;
static Function *chains[CHAINS];

void prof_variants_forget(void)
{
    add_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    memset(chains, 0, sizeof chains);
}

static Function **chain_of(const ProfVariantKey *key)
{
    return &chains[prof_hash_pair(key->function, 0) % CHAINS];
}

static Function *find_function(const ProfVariantKey *key)
{
    Function *function = prof_acquire(*chain_of(key));
    while (function && (function->name != key->function || function->device != key->device))
        function = function->next;
    return function;
}

ProfRef prof_variant_find(const ProfVariantKey *key)
{
    const Function *function = find_function(key);
    uint32_t count = function ? prof_acquire(function->count) : 0;
    for (uint32_t i = 0; i < count; i++)
        if (function->hashes[i] == key->hash)
            return function->texts[i];
    if (count < PROF_MAX_VARIANTS)
        return 0;
    prof_private_count_loss(PROF_LOSS_DEVICE_VARIANTS, key->function);
    return function->other;
}

static Function *add_function(const ProfVariantKey *key)
{
    ProfRef other = prof_private_name(PROF_OTHER);
    Function *function = other ? prof_private_allocate(sizeof *function) : NULL;
    if (!function)
        return NULL;
    *function = (Function){
        .next = *chain_of(key), .device = key->device, .name = key->function, .other = other};
    prof_publish(*chain_of(key), function);
    return function;
}

static ProfRef add_locked(const ProfVariantKey *key, const char *text, const char *description)
{
    Function *function = find_function(key);
    if (!function && !(function = add_function(key)))
        return 0;
    ProfRef variant = prof_private_add_variant(text, description);
    if (variant) {
        function->hashes[function->count] = key->hash;
        function->texts[function->count] = variant;
        prof_publish(function->count, function->count + 1);
    }
    return variant;
}

ProfRef prof_variant_add(const ProfVariantKey *key, const char *text, const char *description)
{
    pthread_mutex_lock(&add_lock);
    ProfRef variant = prof_variant_find(key);
    if (!variant)
        variant = add_locked(key, text, description);
    pthread_mutex_unlock(&add_lock);
    return variant;
}
