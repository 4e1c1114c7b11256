#include "core/base/wakeup.h"

typedef struct {
    GSource source;
    void (*wake)(gpointer user_data);
    gpointer user_data;
} Wakeup;

static gboolean dispatch(GSource *source, GSourceFunc callback G_GNUC_UNUSED,
                         gpointer data G_GNUC_UNUSED)
{
    const Wakeup *self = (Wakeup *)source;
    g_source_set_ready_time(source, -1);
    self->wake(self->user_data);
    return G_SOURCE_CONTINUE;
}

GSource *prof_wakeup_new(void (*wake)(gpointer user_data), gpointer user_data)
{
    static GSourceFuncs funcs = {.dispatch = dispatch};
    Wakeup *self = (Wakeup *)g_source_new(&funcs, sizeof *self);
    self->wake = wake;
    self->user_data = user_data;
    g_source_set_priority(&self->source, G_PRIORITY_DEFAULT_IDLE);
    g_source_attach(&self->source, NULL);
    return &self->source;
}

void prof_wakeup_free(GSource *wakeup)
{
    g_source_destroy(wakeup);
    g_source_unref(wakeup);
}
