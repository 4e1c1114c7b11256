#include "adapters/kokkos/memory.h"

#include "adapters/common/adapter.h"
#include "base/hash.h"

#define MAX_SPACES 32

void prof_kokkos_count_memory(const ProfKokkosSpace *space, int64_t change)
{
    static struct {
        uint32_t hash; /* of its counter's name; 0 if it is free */
        int64_t bytes;
    } spaces[MAX_SPACES];
    char name[sizeof *space + 32];
    snprintf(name, sizeof name, "Kokkos bytes in %.64s", space->name);
    uint32_t hash = prof_hash_text(name) | 1;
    for (size_t i = 0; i < MAX_SPACES; i++) {
        uint32_t found = 0;
        if (prof_swap_if(spaces[i].hash, found, hash) || found == hash) {
            prof_connected_adapter->counter(name, (double)prof_add(spaces[i].bytes, change));
            return;
        }
    }
    prof_connected_adapter->count_loss(PROF_LOSS_MEMORY, NULL);
}
