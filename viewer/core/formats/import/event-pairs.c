#include "core/formats/import/event-pairs.h"

#include "core/base/input-errors.h"
#include "segment/layout.h"

#include <glib/gi18n.h>

#define MAX_OPEN 1000000
#define MAX_SEARCHED 64

typedef struct Begin {
    ProfTraceEvent event;
    struct Begin *outer;
} Begin;

typedef struct {
    ProfTraceEventFunc take;
    gpointer data;
    GHashTable *open; /* the innermost Begin, by a pointer to its `pair` */
    guint count;
} Pairs;

static void begins_free(Begin *begin)
{
    while (begin) {
        Begin *outer = begin->outer;
        g_free(begin);
        begin = outer;
    }
}

static gboolean add_call(Pairs *self, ProfTraceEvent call, int64_t end, ProfTraceEventType type,
                         GError **error)
{
    call.type = type;
    call.ns = end - call.at;
    return self->take(&call, self->data, error);
}

static gboolean add_edge(const ProfTraceEvent *edge, gpointer data, GError **error)
{
    Pairs *self = data;
    Begin *top = g_hash_table_lookup(self->open, &edge->pair);
    if (edge->type == PROF_EVENT_BEGIN) {
        top = g_memdup2(&(Begin){*edge, top}, sizeof *top);
        g_hash_table_replace(self->open, &top->event.pair, top);
        return ++self->count <= MAX_OPEN ||
               prof_set_invalid_data(error, _("more than %d of its events are open at once"),
                                     MAX_OPEN);
    }
    if (!top)
        return self->take(edge, self->data, error);
    /* Async events of one id need not nest, so an end takes a begin of its name if there is one. */
    Begin **link = &top;
    for (int i = 0; i < MAX_SEARCHED && (*link)->outer && (*link)->event.name != edge->name; i++)
        link = &(*link)->outer;
    if (edge->kind == PROF_KIND_ZONE || (*link)->event.name != edge->name)
        link = &top;
    g_autofree Begin *begin = *link;
    *link = begin->outer;
    if (top)
        g_hash_table_replace(self->open, &top->event.pair, top);
    else
        g_hash_table_remove(self->open, &edge->pair);
    self->count--;
    return add_call(self, begin->event, edge->at, PROF_EVENT_CALL, error);
}

gboolean prof_pair_events(ProfEventSorter *edges, int64_t end, ProfTraceEventFunc take,
                          gpointer data, GError **error)
{
    g_autoptr(GHashTable) open = g_hash_table_new(g_int64_hash, g_int64_equal);
    Pairs self = {take, data, open, 0};
    gboolean ok = prof_event_sorter_drain(edges, add_edge, &self, error);
    GHashTableIter each;
    g_hash_table_iter_init(&each, open);
    for (Begin *top; g_hash_table_iter_next(&each, NULL, (gpointer *)&top); begins_free(top)) {
        for (const Begin *begin = top; begin && ok; begin = begin->outer) {
            if (begin->event.kind == PROF_KIND_ZONE)
                ok = add_call(&self, begin->event, end, PROF_EVENT_OPEN_CALL, error);
            else
                ok = take(&begin->event, data, error);
        }
    }
    return ok;
}
