#include "adapters/common/open-spans.h"

#include "adapters/common/adapter.h"

#define SLOTS 65536
#define MAX_TRIES 256
#define BUSY UINT64_MAX
#define NO_ROOM (UINT64_MAX - 1) /* the id of a span that has been counted as a loss */

/* A span is in the slot that its id gives. */
static struct {
    uint64_t id; /* 0 if it is free */
    ProfSpan span;
} slots[SLOTS];
static uint64_t last_id;

uint64_t prof_open_span(const char *name)
{
    for (int i = 0; i < MAX_TRIES; i++) {
        uint64_t id = prof_add(last_id, 1), vacant = 0;
        if (prof_swap_if(slots[id % SLOTS].id, vacant, BUSY)) {
            slots[id % SLOTS].span = prof_connected_adapter->span_begin(name);
            prof_publish(slots[id % SLOTS].id, id);
            return id;
        }
    }
    prof_connected_adapter->count_loss(PROF_LOSS_MEMORY, NULL);
    return NO_ROOM;
}

void prof_close_span(uint64_t id, const char *call)
{
    uint64_t expected = id;
    if (id == NO_ROOM)
        return;
    if (id == 0 || id == BUSY || !prof_swap_if(slots[id % SLOTS].id, expected, BUSY)) {
        prof_connected_adapter->count_loss(PROF_LOSS_STRAY_END, call);
        return;
    }
    prof_connected_adapter->span_end(slots[id % SLOTS].span);
    prof_publish(slots[id % SLOTS].id, 0);
}
