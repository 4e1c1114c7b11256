/* The public calls that add to what is recorded: items and notes for the innermost zone,
 * descriptions for names, and names for threads. */
#include "prof.h"
#include "record/run/descriptions.h"
#include "record/run/run.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/thread/notes.h"
#include "record/thread/skipped-zones.h"
#include "record/zones/gate.h"
#include "record/zones/thread-track.h"

#include <string.h>

/* The innermost zone, or NULL if it is not being recorded. If no zone is open, that is a loss under
 * the name of `call`. */
static ProfSegNode *innermost_for(const char *call)
{
    if (prof_thread.dropped || prof_skipped_is_innermost())
        return NULL;
    if (prof_thread.zone->depth > 0)
        return prof_thread.zone;
    if (!prof_is_paused())
        prof_count_named_loss(PROF_LOSS_NO_ZONE, call);
    return NULL;
}

void prof_items(uint64_t n)
{
    if (!prof_gate_enter(PROF_ENTER_ADDING))
        return;
    ProfSegNode *zone = innermost_for("prof_items");
    /* A sum this large is a mistake, such as a negative count. */
    if (zone && n > (uint64_t)INT64_MAX - zone->items)
        prof_count_loss(PROF_LOSS_OUT_OF_RANGE, prof_seg_node_name(zone));
    else if (zone)
        prof_increase(zone->items, n);
    prof_gate_leave();
}

void prof_note(const char *text)
{
    if (!text || !*text || !prof_gate_enter(PROF_ENTER_ADDING))
        return;
    ProfSegNode *zone = innermost_for("prof_note");
    if (zone)
        prof_notes_add(zone, text);
    prof_gate_leave();
}

void prof_describe(const char *name, const char *text)
{
    if (!prof_run_start())
        return;
    int saved_errno = errno;
    ProfRef ref = prof_name_intern_checked(name);
    char cut[PROF_MAX_NAME + 1] = "";
    if (text && text[strlen(memcpy(cut, text, prof_text_fitting_length(text, PROF_MAX_NAME)))])
        prof_count_loss(PROF_LOSS_LONG_TEXT, ref);
    if (!prof_name_is_too_long(name) && !prof_descriptions_set(ref, cut))
        prof_count_loss(PROF_LOSS_MEMORY, 0);
    errno = saved_errno;
}

void prof_thread_name(const char *name)
{
    if (!prof_gate_enter_as(PROF_ENTER_ENDING, prof_name_as_recorded(name), PROF_GATE_BUSY_HERE))
        return;
    ProfRef ref = prof_name_intern_checked(name);
    if (ref && (ref != prof_thread.track->shared.name || prof_thread.track->shared.flags))
        prof_thread_rename(ref);
    prof_gate_leave();
}
