/* One run of a launched command, as its launcher holds it: by a descriptor, or when those are short
 * by a mapping, so that deleting its file loses nothing. */
#pragma once

#include "core/launch/exit-status.h"
#include "core/live/run-samples.h"
#include "core/live/shared-file.h"

typedef struct {
    char *name; /* of its file */
    ProfSharedFile *file;
    ProfRunId id;         /* only if it is sampled */
    ProfSegmentView view; /* its `base` is NULL unless it has had to be mapped */
    int pid;              /* of its process; only a guess unless `was_handed_over` */
    int pidfd;            /* or -1 */
    gboolean was_handed_over;
    ProfEnding ending;
    gint64 writer_gone_at; /* or 0 */
    gboolean has_ended;    /* and there is no more waiting to learn how */
    gboolean is_unreadable;
} ProfKeptRun;

/* `fd` is (transfer full). `folder` is where the file is, or should have been. */
ProfKeptRun *prof_kept_run_new(int fd, const char *folder, const char *name, int pid);
void prof_kept_run_free(gpointer run);

/* `pidfd` is (transfer full), or -1. */
void prof_kept_run_set_process(ProfKeptRun *run, int pid, int pidfd);

/* Opens a view of the run. Close it even after a failure. */
gboolean prof_kept_run_open_view(ProfKeptRun *run, ProfSegmentView *view);

/* Finds out whether and how the run has ended. Its status can come a moment after its end, so for
 * that moment it counts as running, unless `is_final`. */
void prof_kept_run_check(ProfKeptRun *run, gboolean is_final);

/* For a process that the launcher has waited for. */
void prof_kept_run_set_ending(ProfKeptRun *run, ProfEnding ending);
