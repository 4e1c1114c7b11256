#include "opencl/layer/call-sites.h"

#include "base/atomics.h"
#include "base/env-switch.h"
#include "base/hash.h"
#include "record/plugin/device-commands.h"
#include "segment/code-address.h"
#include "segment/loaded-code.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unwind.h>

bool prof_call_sites_are_on;

/* _dl_find_object(), which unlike dl_iterate_phdr() takes no lock. */
#if __GLIBC_PREREQ(2, 35)

#define MAX_STACKS 8192 /* later ones are all PROF_OTHER */
#define TABLE_BITS 14
#define MAX_SKIPPED 16

typedef struct {
    ProfLoadedCode frames[PROF_SITE_FRAMES];
    unsigned count, skipped;
} Stack;

/* By the stacks' hashes. Entries are never removed. */
static struct {
    uint64_t hash;
    ProfRef site; /* 0 while it is being made */
} known[1 << TABLE_BITS];
static uint32_t known_count;

static const struct link_map *own_module;

static bool is_ours_or_loader(const struct link_map *module)
{
    return module == own_module ||
           strncmp(basename(module->l_name), "libOpenCL", strlen("libOpenCL")) == 0;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    Stack *stack = data;
    /* The address to return to may belong to the next line, or the next function. */
    ProfLoadedCode call;
    if (!prof_loaded_code_find((const void *)(_Unwind_GetIP(context) - 1), &call))
        return _URC_END_OF_STACK;
    if (stack->count == 0 && is_ours_or_loader(call.module))
        return ++stack->skipped < MAX_SKIPPED ? _URC_NO_REASON : _URC_END_OF_STACK;
    stack->frames[stack->count++] = call;
    return stack->count < PROF_SITE_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Never 0. A library counts by its name and build, since another may be loaded in its place. */
static uint64_t hash_of(const Stack *stack)
{
    uint64_t hash = stack->count;
    for (const ProfLoadedCode *frame = stack->frames; frame < stack->frames + stack->count;
         frame++) {
        bool is_as_before = frame > stack->frames && frame->module == frame[-1].module;
        hash = prof_hash_word(hash, frame->offset << 1 | is_as_before);
        if (is_as_before || prof_loaded_code_is_program(frame))
            continue;
        ProfElfStart start = prof_loaded_code_examine(frame);
        hash = prof_hash_bytes(hash, frame->module->l_name, strlen(frame->module->l_name));
        hash = prof_hash_bytes(hash, start.build_id, start.build_id_size);
    }
    return hash | 1;
}

static __attribute__((noinline, cold)) ProfRef add_site(const Stack *stack)
{
    char text[PROF_MAX_TEXT];
    size_t length = 0;
    for (unsigned i = 0;
         i < stack->count && length < sizeof text &&
         prof_loaded_code_format(&stack->frames[i], text + length, sizeof text - length);
         i++) {
        length += strlen(text + length);
        text[length++] = '\n';
    }
    if (length == 0)
        return prof_private_name(PROF_OTHER);
    text[length - 1] = '\0';
    return prof_private_add_site(text);
}

ProfRef prof_call_site_here(void)
{
    Stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    uint64_t hash = hash_of(&stack);
    for (size_t at = hash >> (64 - TABLE_BITS);; at = (at + 1) % (1 << TABLE_BITS)) {
        uint64_t found = prof_load(known[at].hash);
        if (!found &&
            (prof_load(known_count) >= MAX_STACKS || prof_add(known_count, 1) > MAX_STACKS))
            return prof_private_name(PROF_OTHER);
        if (!found && prof_swap_if(known[at].hash, found, hash))
            found = hash;
        if (found != hash)
            continue;
        ProfRef site = prof_acquire(known[at].site);
        if (!site)
            prof_publish(known[at].site, site = add_site(&stack));
        return site;
    }
}

/* A forked child's run has none of the parent's sites. */
static void forget_sites(void)
{
    memset(known, 0, sizeof known);
    known_count = 0;
}

static void start(void)
{
    struct dl_find_object found;
    if (_dl_find_object(&own_module, &found) == 0)
        own_module = found.dlfo_link_map;
    pthread_atfork(NULL, NULL, forget_sites);
    prof_call_sites_are_on = true;
}

#else

ProfRef prof_call_site_here(void)
{
    return 0;
}

static void start(void)
{
    prof_private_warn("ignoring PROF_CALL_SITES: it needs a layer built with glibc 2.35");
}

#endif

void prof_call_sites_set_up(void)
{
    ProfSwitch setting = prof_switch_parse(secure_getenv("PROF_CALL_SITES"));
    if (setting == PROF_SWITCH_ON)
        start();
    else if (setting == PROF_SWITCH_UNCLEAR)
        prof_private_warn("ignoring PROF_CALL_SITES: it should be 1 or 0");
}
