#include "core/live/ended-copy.h"

#include "base/atomics.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Totals are read with the help of a ring's newest slots, which are queued for the histograms. */
#define NEWEST_SLOTS (2 * PROF_RING_BATCH_SLOTS)

static gboolean holds_newest_slots(const ProfSegRing *ring, uint64_t position, uint64_t count)
{
    uint32_t slots = prof_load(ring->slots);
    if (slots == 0)
        return TRUE;
    uint64_t first_newest = (prof_load(ring->head) - NEWEST_SLOTS) % slots;
    return (first_newest + slots - position % slots) % slots < count ||
           (position + slots - first_newest) % slots < NEWEST_SLOTS;
}

/* Marks the pages that hold nothing but a ring's older slots. */
static void mark_old_events(const ProfSegRing *ring, size_t page_size, GByteArray *is_left_out)
{
    for (unsigned section = 0; section < PROF_RING_SECTIONS; section++) {
        uint64_t start = prof_load(ring->sections[section]);
        uint64_t first = prof_ring_section_start(section);
        uint64_t end = start + (prof_ring_section_start(section + 1) - first) * sizeof(ProfSegSlot);
        for (uint64_t page = (start + page_size - 1) / page_size;
             start && page < is_left_out->len && (page + 1) * page_size <= end; page++)
            is_left_out->data[page] =
                !holds_newest_slots(ring, first + (page * page_size - start) / sizeof(ProfSegSlot),
                                    page_size / sizeof(ProfSegSlot));
    }
}

static gboolean is_all_zeroes(const char *bytes, size_t length)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0;
}

void prof_ended_copy_replace(ProfSegmentView *view)
{
    if (prof_segment_view_was_cut(view))
        return;
    uint32_t size = view->size;
    char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (copy == MAP_FAILED)
        return;
    /* Pages that are never written take no memory, unless they share a huge page with others. */
    madvise(copy, size, MADV_NOHUGEPAGE);

    size_t page_size = (size_t)sysconf(_SC_PAGESIZE), pages = (size + page_size - 1) / page_size;
    g_autoptr(GByteArray) is_left_out = g_byte_array_new_take(g_malloc0(pages), pages);
    for (const ProfSegTrack *track = NULL;
         (track = prof_segment_view_next_track(view, track, NULL));)
        mark_old_events(&track->ring, page_size, is_left_out);
    for (size_t at = 0; at < size; at += page_size) {
        size_t length = MIN(page_size, size - at);
        if (!is_left_out->data[at / page_size] && !is_all_zeroes(view->base + at, length))
            memcpy(copy + at, view->base + at, length);
    }

    ProfSegmentView copied = {.base = copy,
                              .size = size,
                              .mapped = size,
                              .version = view->version,
                              .seen_alive_ticks = view->seen_alive_ticks,
                              .has_shrunk = prof_segment_view_was_cut(view),
                              .fd = -1};
    prof_segment_view_close(view);
    *view = copied;
}
