#include "snapshot/read/segment-view.h"

#include "base/atomics.h"
#include "segment/liveness.h"
#include "segment/ticks.h"
#include "snapshot/text/safe-text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int64_t size_of_file(ProfSegmentView *view)
{
    struct stat status;
    if (!view->file)
        return fstat(view->fd, &status) == 0 ? status.st_size : view->size;
    int64_t size = view->file->measure(view->file);
    if (size >= 0)
        return size;
    uint32_t announced = prof_acquire(prof_segment_view_header(view)->file_size);
    return announced > view->size ? announced : view->size;
}

static void update_size(ProfSegmentView *view)
{
    uint32_t before = view->size;
    if (view->measure) {
        view->size = view->measure();
    } else {
        int64_t size = size_of_file(view);
        view->size = size < view->mapped ? (uint32_t)size : view->mapped;
    }
    view->has_shrunk |= view->size < before;
}

static int map_file(ProfSegmentView *view)
{
    struct stat status;
    if (view->fd < 0 || fstat(view->fd, &status) != 0)
        return -errno;
    if (S_ISDIR(status.st_mode))
        return -EISDIR;

    ProfSegHeader header = {0};
    ssize_t length = S_ISREG(status.st_mode) ? pread(view->fd, &header, sizeof header, 0) : 0;
    if (length < 0)
        return -errno;
    if (memcmp(header.magic, PROF_SEG_MAGIC, sizeof header.magic) != 0)
        return -EBADMSG;
    view->version = header.version;
    if (header.version > PROF_SEG_VERSION)
        return -EPROTONOSUPPORT;
    if (length != sizeof header || header.version == 0 || header.capacity < sizeof header ||
        header.capacity > PROF_MAX_CAPACITY || header.header_size != sizeof header ||
        header.track_size != sizeof(ProfSegTrack) || header.node_size != sizeof(ProfSegNode) ||
        header.slot_size != sizeof(ProfSegSlot))
        return -EBADMSG;

    const char *base = mmap(NULL, header.capacity, PROT_READ, MAP_SHARED, view->fd, 0);
    /* The full capacity may not fit under `ulimit -v`. The file's present size is enough unless it
     * goes on growing. */
    if (base == MAP_FAILED && status.st_size >= (off_t)sizeof header &&
        status.st_size < header.capacity) {
        header.capacity = (uint32_t)status.st_size;
        base = mmap(NULL, header.capacity, PROT_READ, MAP_SHARED, view->fd, 0);
    }
    if (base == MAP_FAILED)
        return -errno;
    view->base = base;
    view->mapped = header.capacity;
    update_size(view);
    return 0;
}

int prof_segment_view_open(ProfSegmentView *view, const char *path)
{
    /* Without O_NONBLOCK, a FIFO in the folder would hang the reader. */
    return prof_segment_view_open_descriptor(view, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

int prof_segment_view_open_descriptor(ProfSegmentView *view, int fd)
{
    *view = (ProfSegmentView){.fd = fd};
    return map_file(view);
}

int prof_segment_view_share(ProfSegmentView *view, ProfSegmentView *copy)
{
    *copy = (ProfSegmentView){.fd = -1};
    if (!view->users) {
        if (!(view->users = malloc(sizeof *view->users)))
            return -ENOMEM;
        *view->users = 1;
    }
    int fd = view->fd >= 0 ? fcntl(view->fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (fd < 0 && view->fd >= 0)
        return -errno;
    prof_add(*view->users, 1);
    *copy = *view;
    copy->fd = fd;
    return 0;
}

void prof_segment_view_close(ProfSegmentView *view)
{
    if (!view->users || prof_drop_reference(*view->users)) {
        free(view->users);
        if (view->file)
            view->file->release(view->file);
        if (view->guard)
            prof_publish(view->guard->base, NULL);
        if (view->mapped)
            munmap((void *)view->base, view->mapped);
    }
    if (view->fd >= 0)
        close(view->fd);
    *view = (ProfSegmentView){.fd = -1};
}

void prof_segment_view_close_file(ProfSegmentView *view)
{
    update_size(view);
    if (view->fd >= 0)
        close(view->fd);
    view->fd = -1;
}

void prof_segment_view_borrow(ProfSegmentView *view, const char *base, uint32_t (*measure)(void))
{
    *view = (ProfSegmentView){.base = base, .size = measure(), .fd = -1, .measure = measure};
}

ProfRunState prof_segment_view_state(ProfSegmentView *view)
{
    const ProfSegHeader *header = prof_segment_view_header(view);
    uint64_t now = prof_read_ticks(header->tick_source);
    /* Test the lock first: a program marks its exit before it releases the lock. */
    bool alive = view->measure ||
                 (view->file ? view->file->is_alive(view->file) : prof_segment_is_alive(view->fd));
    if (prof_acquire(header->exit_ticks) || (!alive && prof_load(header->leaving_ticks)))
        return PROF_RUN_EXITED;
    if (alive)
        view->seen_alive_ticks = now;
    return alive ? PROF_RUN_RUNNING : PROF_RUN_DIED;
}

bool prof_segment_view_was_cut(ProfSegmentView *view)
{
    update_size(view);
    return view->has_shrunk || (view->guard && prof_load(view->guard->has_faulted));
}

void prof_segment_view_release_before(ProfSegmentView *view, const void *record)
{
    /* A multiple of any page size. The first unit, with the header, stays mapped. */
    const size_t unit = 65536;
    size_t end = prof_segment_view_ref(view, record) / unit * unit;
    if (view->is_read_once && end > unit)
        madvise((char *)view->base + unit, end - unit, MADV_DONTNEED);
}

const void *prof_segment_view_at(ProfSegmentView *view, uint64_t ref, uint64_t size,
                                 uint32_t alignment)
{
    if (ref < sizeof(ProfSegHeader) || ref % alignment != 0)
        return NULL;
    if (ref + size > view->size)
        update_size(view);
    return ref + size <= view->size ? view->base + ref : NULL;
}

const ProfSegNode *prof_segment_view_node(ProfSegmentView *view, ProfRef ref)
{
    return prof_segment_view_at(view, ref, sizeof(ProfSegNode), PROF_NODE_ALIGNMENT);
}

/* Links only point forwards, so no list can loop. */
static const void *follow(ProfSegmentView *view, const void *from, ProfRef ref, size_t size,
                          bool *broken)
{
    const void *record = NULL;
    if (ref > prof_segment_view_ref(view, from))
        record = prof_segment_view_at(view, ref, size, PROF_NODE_ALIGNMENT);
    if (ref && !record && broken)
        *broken = true;
    return record;
}

const ProfSegTrack *prof_segment_view_next_track(ProfSegmentView *view,
                                                 const ProfSegTrack *previous, bool *broken)
{
    const ProfSegHeader *header = prof_segment_view_header(view);
    if (!previous)
        return follow(view, header, prof_acquire(header->first_track), sizeof *previous, broken);
    return follow(view, previous, prof_acquire(previous->next), sizeof *previous, broken);
}

const ProfSegNode *prof_segment_view_next_node(ProfSegmentView *view, const ProfSegTrack *track,
                                               const ProfSegNode *previous, bool *broken)
{
    if (!previous)
        return follow(view, track, prof_load(track->root), sizeof *previous, broken);
    return follow(view, previous, prof_acquire(previous->next), sizeof *previous, broken);
}

bool prof_segment_view_text(ProfSegmentView *view, ProfRef ref, char text[PROF_TEXT_SIZE])
{
    const ProfSegText *stored = prof_segment_view_at(view, ref, sizeof *stored, sizeof(uint32_t));
    uint32_t length = stored ? prof_load(stored->length) : 0;
    if (length == 0 || length > PROF_MAX_TEXT ||
        !prof_segment_view_at(view, ref, sizeof *stored + length, sizeof(uint32_t)))
        return false;
    prof_text_copy_valid(text, PROF_TEXT_SIZE, stored->bytes, length);
    view->text_bytes_read += length;
    return *text != '\0';
}

bool prof_segment_view_description(ProfSegmentView *view, ProfRef ref, char text[PROF_TEXT_SIZE])
{
    const ProfSegText *stored = prof_segment_view_at(view, ref, sizeof *stored, sizeof(uint32_t));
    return stored && prof_segment_view_text(view, prof_load(stored->description), text);
}
