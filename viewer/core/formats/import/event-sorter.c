#include "core/formats/import/event-sorter.h"

#include "core/base/input-errors.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#define READ_AT_ONCE 256

/* A sorted batch in the file, and the part of it that has been read back. */
typedef struct {
    off_t offset;
    size_t unread;
    ProfTraceEvent *next, *end;
    ProfTraceEvent buffer[READ_AT_ONCE];
} Batch;

struct ProfEventSorter {
    guint batch_length, count;
    ProfTraceEvent *events, *spare;
    FILE *file; /* (nullable) */
    GPtrArray *batches;
};

ProfEventSorter *prof_event_sorter_new(guint batch_length)
{
    ProfEventSorter self = {.batch_length = batch_length,
                            .events = g_new(ProfTraceEvent, batch_length),
                            .spare = g_new(ProfTraceEvent, batch_length / 2),
                            .batches = g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&self, sizeof self);
}

void prof_event_sorter_free(ProfEventSorter *self)
{
    g_free(self->events);
    g_free(self->spare);
    g_ptr_array_unref(self->batches);
    if (self->file)
        fclose(self->file);
    g_free(self);
}

static inline int compare_events(const ProfTraceEvent *a, const ProfTraceEvent *b)
{
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    int64_t a_ns = a->type < PROF_EVENT_VALUE ? a->ns : 0,
            b_ns = b->type < PROF_EVENT_VALUE ? b->ns : 0;
    return a_ns != b_ns ? (a_ns > b_ns ? -1 : 1) : (a->order > b->order) - (a->order < b->order);
}

/* A merge sort that leaves alone what is in place, as nearly all of a trace is. qsort() took a
 * fifth of an import's time. */
static void sort(ProfTraceEvent *events, size_t count, ProfTraceEvent *spare)
{
    if (count < 2)
        return;
    ProfTraceEvent *right = events + count / 2, *end = events + count, *to = right;
    sort(events, count / 2, spare);
    sort(right, count - count / 2, spare);
    while (to > events && compare_events(to - 1, right) > 0)
        to--;
    size_t moved = (size_t)(right - to);
    for (size_t i = 0; i < moved; i++)
        spare[i] = to[i];
    for (const ProfTraceEvent *left = spare; left < spare + moved;)
        *to++ = right < end && compare_events(right, left) < 0 ? *right++ : *left++;
}

static gboolean fail(GError **error)
{
    g_autofree char *folder = g_filename_display_name(g_get_tmp_dir());
    return prof_set_invalid_data(
        error, _("its events cannot be sorted in %s: %s. Set TMPDIR to a folder with more room"),
        folder, g_strerror(errno));
}

static FILE *open_nameless_file(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "libprof-XXXXXX", NULL);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    return fd >= 0 && g_unlink(path) == 0 ? fdopen(fd, "w+") : NULL;
}

static gboolean write_batch(ProfEventSorter *self, GError **error)
{
    if (!self->file && !(self->file = open_nameless_file()))
        return fail(error);
    Batch *batch = g_new0(Batch, 1);
    batch->offset = ftello(self->file);
    batch->unread = self->count;
    g_ptr_array_add(self->batches, batch);
    sort(self->events, self->count, self->spare);
    gboolean is_written =
        fwrite(self->events, sizeof(ProfTraceEvent), batch->unread, self->file) == batch->unread &&
        fflush(self->file) == 0;
    self->count = 0;
    return is_written || fail(error);
}

gboolean prof_event_sorter_add(ProfEventSorter *self, const ProfTraceEvent *event, GError **error)
{
    self->events[self->count++] = *event;
    return self->count < self->batch_length || write_batch(self, error);
}

static gboolean read_back(const ProfEventSorter *self, Batch *batch, GError **error)
{
    size_t count = MIN(batch->unread, READ_AT_ONCE), size = count * sizeof(ProfTraceEvent);
    if (pread(fileno(self->file), batch->buffer, size, batch->offset) != (ssize_t)size)
        return fail(error);
    batch->offset += (off_t)size;
    batch->unread -= count;
    batch->next = batch->buffer;
    batch->end = batch->buffer + count;
    return TRUE;
}

/* The heap has the batch with the earliest event on top. */
static void sift_down(Batch **heap, guint count, guint at)
{
    for (guint child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && compare_events(heap[child + 1]->next, heap[child]->next) < 0;
        if (compare_events(heap[at]->next, heap[child]->next) <= 0)
            break;
        Batch *earlier = heap[child];
        heap[child] = heap[at];
        heap[at] = earlier;
    }
}

static gboolean merge_batches(ProfEventSorter *self, ProfTraceEventFunc take, gpointer data,
                              GError **error)
{
    Batch **heap = (Batch **)self->batches->pdata;
    for (guint i = self->batches->len; i-- > 0;) {
        if (!read_back(self, heap[i], error))
            return FALSE;
        sift_down(heap, self->batches->len, i);
    }
    while (self->batches->len > 0) {
        Batch *top = *heap;
        if (!take(top->next++, data, error))
            return FALSE;
        if (top->next == top->end && top->unread == 0)
            g_ptr_array_remove_index_fast(self->batches, 0);
        else if (top->next == top->end && !read_back(self, top, error))
            return FALSE;
        sift_down(heap, self->batches->len, 0);
    }
    return TRUE;
}

gboolean prof_event_sorter_drain(ProfEventSorter *self, ProfTraceEventFunc take, gpointer data,
                                 GError **error)
{
    if (self->file)
        return (self->count == 0 || write_batch(self, error)) &&
               merge_batches(self, take, data, error);
    sort(self->events, self->count, self->spare);
    for (guint i = 0; i < self->count; i++)
        if (!take(&self->events[i], data, error))
            return FALSE;
    return TRUE;
}
