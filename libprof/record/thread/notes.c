#include "record/thread/notes.h"

#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/thread/thread.h"
#include "record/tracks/series.h"

#include <string.h>

#define SEPARATOR "; "

static ProfRef noted_time;

void prof_notes_start(void)
{
    noted_time = prof_name_add_described(PROF_METRIC_NOTED_TIME, "ns");
}

/* Calls with notes are also counted in a series of their own, noted_time. Its node has two texts,
 * which change places: the slowest call's note in `location`, and the open call's, the draft, in
 * `child_hint`. Returns the draft, or NULL if there is no room. */
static ProfSegText *obtain_draft(const ProfSegNode *zone)
{
    ProfSegNode *noted = prof_track_series(prof_thread.track, prof_at(zone->parent),
                                           prof_metric_key(zone, noted_time));
    if (noted && !noted->child_hint) {
        const size_t size = sizeof(ProfSegText) + PROF_MAX_NOTE + _Alignof(ProfSegText);
        char *texts = prof_arena_alloc(2 * size, _Alignof(ProfSegText));
        if (!texts)
            return NULL;
        noted->child_hint = prof_ref_of(texts);
        prof_publish(noted->location, prof_ref_of(texts + size));
    }
    return noted ? prof_at(noted->child_hint) : NULL;
}

static void append(ProfSegText *draft, const char *bytes, size_t length)
{
    memcpy(draft->bytes + draft->length, bytes, length);
    prof_store(draft->length, draft->length + (uint32_t)length);
    draft->bytes[draft->length] = '\0';
}

void prof_notes_add(ProfSegNode *zone, const char *text)
{
    if (!*text)
        return;
    ProfSegText *draft = obtain_draft(zone);
    if (!draft) {
        prof_count_loss(PROF_LOSS_MEMORY, 0);
        return;
    }
    size_t separator = draft->length > 0 ? strlen(SEPARATOR) : 0, used = draft->length + separator;
    size_t length = used < PROF_MAX_NOTE ? prof_text_fitting_length(text, PROF_MAX_NOTE - used) : 0;
    if (text[length])
        prof_count_loss(PROF_LOSS_LONG_TEXT, prof_seg_node_name(zone));
    if (length > 0) {
        append(draft, SEPARATOR, separator);
        append(draft, text, length);
        prof_zone_note_extras(zone);
    }
}

/* The zone's noted_time node, if its open call has a note. Otherwise NULL. */
static ProfSegNode *find_with_draft(const ProfTrack *track, const ProfSegNode *zone)
{
    ProfSegNode *noted = prof_track_find(track, zone->parent, prof_metric_key(zone, noted_time));
    const ProfSegText *draft = noted && noted->child_hint ? prof_at(noted->child_hint) : NULL;
    return draft && draft->length > 0 ? noted : NULL;
}

const char *prof_notes_peek(const ProfTrack *track, const ProfSegNode *zone)
{
    const ProfSegNode *noted = find_with_draft(track, zone);
    return noted ? prof_name_text(noted->child_hint) : "";
}

void prof_notes_discard(const ProfTrack *track, const ProfSegNode *zone)
{
    const ProfSegNode *noted = find_with_draft(track, zone);
    if (noted)
        prof_store(((ProfSegText *)prof_at(noted->child_hint))->length, 0);
}

const char *prof_notes_end(const ProfSegNode *zone, uint64_t ns)
{
    ProfSegNode *noted = find_with_draft(prof_thread.track, zone);
    if (!noted)
        return NULL;
    const ProfSegText *note = prof_at(noted->child_hint);
    if (noted->sequence == 0 || ns > noted->max) {
        noted->child_hint = noted->location;
        prof_publish(noted->location, prof_ref_of(note));
        prof_fence_before_overwrite();
    }
    prof_store(((ProfSegText *)prof_at(noted->child_hint))->length, 0);
    prof_series_add_value(noted, zone->open_since, ns);
    return note->bytes;
}
