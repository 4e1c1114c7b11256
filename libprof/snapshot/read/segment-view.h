/* Bounds-checked access to a segment, the shared file that one process records into. It may be
 * hostile, half-written or growing. A view is for one thread at a time. */
#pragma once

#include "snapshot/model/run.h"

/* What a view shares with a SIGBUS handler, in a program that has one. */
typedef struct {
    const char *base; /* NULL once the view is closed */
    bool has_faulted;
} ProfViewGuard;

/* Stands in for a view's descriptor, in a reader that cannot keep one for each view. Any thread may
 * call these. */
typedef struct ProfViewFile {
    int64_t (*measure)(struct ProfViewFile *file); /* -1 if the file is out of reach */
    bool (*is_alive)(struct ProfViewFile *file);
    void (*release)(struct ProfViewFile *file); /* as the last view of the mapping is closed */
} ProfViewFile;

typedef struct {
    const char *base;
    uint32_t size;             /* known to be readable */
    uint32_t mapped;           /* `size` can grow up to this */
    uint32_t version;          /* also set when it is too new to open */
    uint64_t seen_alive_ticks; /* when this view last found the program running */
    uint64_t text_bytes_read;
    bool has_shrunk;
    bool is_read_once;    /* the caller sets it, to keep less of the file resident */
    ProfViewGuard *guard; /* (nullable) */
    uint32_t *users;      /* (nullable) how many views share the mapping */
    int fd;
    ProfViewFile *file;        /* (nullable) in place of `fd` */
    uint32_t (*measure)(void); /* for a borrowed segment, in place of `fd` */
} ProfSegmentView;

/* Returns 0, -EBADMSG for a file that is no segment, -EPROTONOSUPPORT for a later version, or
 * another -errno. Closing is safe whatever it returned. */
int prof_segment_view_open(ProfSegmentView *view, const char *path);

/* The same for a file that is open already. `fd` is (transfer full). */
int prof_segment_view_open_descriptor(ProfSegmentView *view, int fd);

/* Makes a second view of the same mapping, for another thread. The two can be closed in any order.
 * Returns 0 or -errno. Closing `copy` is safe whatever it returned. */
int prof_segment_view_share(ProfSegmentView *view, ProfSegmentView *copy);

void prof_segment_view_close(ProfSegmentView *view);

/* Closes only the descriptor, for a run that has ended or a view that has a `file`. */
void prof_segment_view_close_file(ProfSegmentView *view);

/* Makes a view of the calling program's own segment. `measure` returns how much of it is
 * readable. */
void prof_segment_view_borrow(ProfSegmentView *view, const char *base, uint32_t (*measure)(void));

static inline const ProfSegHeader *prof_segment_view_header(const ProfSegmentView *view)
{
    return (const ProfSegHeader *)view->base;
}

static inline bool prof_segment_view_is_at_least(const ProfSegmentView *view, uint32_t version)
{
    return prof_segment_view_header(view)->version >= version;
}

/* Beyond any real run. The limit keeps a small file from costing much time or memory. */
static inline bool prof_segment_view_has_read_too_much(const ProfSegmentView *view)
{
    return view->text_bytes_read > (UINT64_C(64) << 20) + 16 * (uint64_t)view->size;
}

ProfRunState prof_segment_view_state(ProfSegmentView *view);

/* Whether the file has been cut short since it was opened, so that zeroes may have been read. */
bool prof_segment_view_was_cut(ProfSegmentView *view);

/* If the view `is_read_once`, unmaps the pages before `record`. They come back if they are read. */
void prof_segment_view_release_before(ProfSegmentView *view, const void *record);

/* These return NULL for a reference that is 0, misaligned or out of bounds. */
const void *prof_segment_view_at(ProfSegmentView *view, uint64_t ref, uint64_t size,
                                 uint32_t alignment);
const ProfSegNode *prof_segment_view_node(ProfSegmentView *view, ProfRef ref);

/* These two return the record after `previous` (nullable), or else the first. At the end of the
 * list they return NULL, and set `*broken` (nullable) if it ended in a link that cannot be
 * followed. */
const ProfSegTrack *prof_segment_view_next_track(ProfSegmentView *view,
                                                 const ProfSegTrack *previous, bool *broken);
const ProfSegNode *prof_segment_view_next_node(ProfSegmentView *view, const ProfSegTrack *track,
                                               const ProfSegNode *previous, bool *broken);

static inline ProfRef prof_segment_view_ref(const ProfSegmentView *view, const void *record)
{
    return (ProfRef)((const char *)record - view->base);
}

/* These two copy a text, or its description, as valid UTF-8. False if there is none, or it cannot
 * be read. */
bool prof_segment_view_text(ProfSegmentView *view, ProfRef ref, char text[PROF_TEXT_SIZE]);
bool prof_segment_view_description(ProfSegmentView *view, ProfRef ref, char text[PROF_TEXT_SIZE]);
