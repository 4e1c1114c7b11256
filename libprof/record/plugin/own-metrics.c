#include "record/plugin/own-metrics.h"

#include "record/instruments/instrument-list.h"
#include "record/store/warn.h"

#include <string.h>

static void warn_of_namesake(const char *name)
{
    ProfInstrument *instruments;
    for (size_t i = prof_instrument_list_get(&instruments); i-- > 0;)
        if (strcmp(instruments[i].metric, name) == 0)
            prof_warn("the program's instrument \"%s\" hides libprof's metric of that name", name);
}

ProfSegNode *prof_own_metric_node(ProfOwnMetric *metric, const ProfSegNode *zone)
{
    uint64_t key = prof_acquire(metric->key);
    if (!prof_name_key_is_current(key) || !(ProfRef)key) {
        uint64_t added = prof_name_key(prof_name_add_described(metric->name, metric->unit));
        /* Threads that race here must agree, or a zone would get two nodes. */
        if (prof_swap_if(metric->key, key, added)) {
            key = added;
            if ((ProfRef)key)
                warn_of_namesake(metric->name);
        }
    }
    ProfSegNode *node = (ProfRef)key ? prof_track_series(prof_thread.track, prof_at(zone->parent),
                                                         prof_metric_key(zone, (ProfRef)key))
                                     : NULL;
    if (node && !(node->flags & PROF_NODE_IS_OWN_METRIC))
        prof_node_set_flag(node, PROF_NODE_IS_OWN_METRIC);
    return node;
}
