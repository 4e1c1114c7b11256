#include "record/devices.h"

#include "record/clock.h"
#include "record/losses.h"
#include "record/names.h"
#include "record/series.h"
#include "record/thread.h"
#include "record/warn.h"

static void (*collector)(void);

bool prof_private_note_origin(const char *name, ProfCommandOrigin *origin)
{
    if (!prof_thread_enter(PROF_ENTER_ADDING))
        return false;
    origin->zone = prof_ref_of(prof_thread.zone);
    origin->name = prof_name_accept(name);
    origin->ticks = prof_clock_now();
    prof_thread_leave();
    return true;
}

ProfTrack *prof_private_add_device(const char *name)
{
    return prof_track_new(PROF_KIND_DEVICE, prof_name_accept(name));
}

/* The node on the device that stands for a host zone. A zone's name and parent never change, so
 * any thread may read them. */
static ProfSegNode *mirror_path(ProfTrack *device, const ProfSegNode *zone)
{
    if (zone->depth == 0)
        return prof_track_root(device);
    return prof_track_child(device, mirror_path(device, prof_at(zone->parent)), PROF_KIND_PATH,
                            prof_seg_node_name(zone));
}

void prof_private_add_command(ProfTrack *device, const ProfCommandOrigin *origin, ProfKind kind,
                              uint64_t queue_wait, uint64_t ns)
{
    ProfSegNode *node = NULL;
    if (device)
        node = prof_track_child(device, mirror_path(device, prof_at(origin->zone)), kind,
                                origin->name);
    if (!node) {
        prof_count_loss(PROF_LOSS_MEMORY, 0);
        return;
    }

    /* Two upper bounds on its start: it was queued before it was handed to us, and it is over. */
    uint64_t now = prof_clock_now();
    prof_clock_refine(now);
    uint64_t since_origin = prof_ns_between(origin->ticks, now, prof_clock_rate());
    uint64_t ago = since_origin > queue_wait ? since_origin - queue_wait : 0;
    prof_series_add_command(device, node, prof_clock_before(now, ago > ns ? ago : ns), ns,
                            queue_wait);
}

void prof_private_count_loss(ProfLossCause cause, const ProfCommandOrigin *origin)
{
    prof_count_loss(cause, origin->name);
}

void prof_private_warn(const char *message)
{
    prof_warn("%s", message);
}

void prof_private_set_collector(void (*collect)(void))
{
    prof_publish(collector, collect);
}

void prof_devices_collect(void)
{
    void (*collect)(void) = prof_acquire(collector);
    if (collect)
        collect();
}
