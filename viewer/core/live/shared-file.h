/* A segment's file, shared by all the views of one run, so that a run takes at most one descriptor.
 * When descriptors are short it takes none, and is opened again by its path for each question. If
 * it has been deleted as well, the process's pid has to answer. Any thread may use it. */
#pragma once

#include "core/discovery/open-segment.h"

typedef struct ProfSharedFile ProfSharedFile;

/* `fd` is (transfer full). The file need not be at `path`. `pid` is its writer's, or 0. */
ProfSharedFile *prof_shared_file_new(int fd, const char *path, int pid);
void prof_shared_file_unref(ProfSharedFile *file);

/* Returns (transfer none) its descriptor, or -1. Only the file's maker may use or close that. */
int prof_shared_file_get_descriptor(ProfSharedFile *file);
void prof_shared_file_close_descriptor(ProfSharedFile *file);

/* Returns (transfer full) a new descriptor, or -1 with errno set. */
int prof_shared_file_open(ProfSharedFile *file, int flags);

const char *prof_shared_file_get_path(ProfSharedFile *file);
gboolean prof_shared_file_is_at_its_path(ProfSharedFile *file);

/* The file's size, or -1 if it is out of reach. */
int64_t prof_shared_file_measure(ProfSharedFile *file);

gboolean prof_shared_file_has_writer(ProfSharedFile *file);

/* From now on views do not ask whether there is a writer, but take this answer. */
void prof_shared_file_set_running(ProfSharedFile *file, gboolean is_running);

/* Opens a view that refers to `file`. Close the view even after a failure. */
gboolean prof_shared_file_map(ProfSharedFile *file, ProfSegmentView *view, GError **error);

/* Returns (transfer none) (nullable) the file of a view from one of these two. */
static inline ProfSharedFile *prof_shared_file_of(const ProfSegmentView *view)
{
    return (ProfSharedFile *)view->file;
}

/* Like prof_segment_open(), for a view with a shared file of its own. */
gboolean prof_shared_file_open_view(ProfSegmentView *view, const char *path, GError **error);
