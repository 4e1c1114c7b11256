#include "record/plugin/device-api.h"

#include "base/atomics.h"
#include "record/run/descriptions.h"
#include "record/store/arena.h"
#include "record/store/names.h"

ProfCollector *prof_collectors;
static ProfClEventFunc layer;
static bool expects_names;

void prof_private_add_collector(ProfCollector *collector)
{
    prof_push(prof_collectors, collector);
}

void prof_plugins_collect(void)
{
    for (const ProfCollector *each = prof_acquire(prof_collectors); each; each = each->next)
        if (each->collect)
            each->collect();
}

void prof_plugins_end_iteration(void)
{
    for (const ProfCollector *each = prof_acquire(prof_collectors); each; each = each->next)
        if (each->end_iteration)
            each->end_iteration();
}

void prof_plugins_end_run(void)
{
    for (const ProfCollector *each = prof_acquire(prof_collectors); each; each = each->next)
        each->end();
}

uint32_t prof_private_generation(void)
{
    return prof_acquire(prof_header()->generation);
}

uint64_t prof_private_iteration(void)
{
    return prof_load(prof_header()->iteration);
}

ProfRef prof_private_add_variant(const char *variant, const char *description)
{
    return prof_name_add_described(variant, description);
}

void prof_private_describe(ProfRef name, const char *description)
{
    prof_descriptions_set(name, description);
}

bool prof_private_is_described(ProfRef name)
{
    return prof_load(((const ProfSegText *)prof_at(name))->description) != 0;
}

size_t prof_private_measure_memory(size_t *capacity)
{
    *capacity = prof_header()->capacity;
    return prof_arena_used();
}

uint32_t prof_private_count_pending(int change)
{
    return prof_add(prof_header()->pending_commands, (uint32_t)change);
}

void prof_private_set_layer(ProfClEventFunc on_cl_event)
{
    prof_store(prof_header()->has_layer, 1);
    prof_publish(layer, on_cl_event);
}

ProfClEventFunc prof_private_get_layer(void)
{
    return prof_acquire(layer);
}

void prof_private_expect_names(void)
{
    prof_store(expects_names, true);
}

bool prof_private_expects_names(void)
{
    return prof_load(expects_names);
}
