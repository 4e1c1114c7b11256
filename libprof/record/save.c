#include "record/save.h"

#include "prof.h"
#include "record/clock.h"
#include "record/collectors.h"
#include "record/run.h"
#include "record/segment-file.h"
#include "record/settings.h"
#include "record/warn.h"
#include "snapshot/csv.h"
#include "snapshot/output-file.h"
#include "snapshot/read-segment.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static int save(const char *path)
{
    prof_collectors_collect();
    prof_clock_refine(prof_clock_now());

    ProfSegmentView view;
    prof_segment_view_borrow(&view, prof_arena_base, prof_arena_size);
    ProfSnapshot *snapshot = prof_snapshot_new();
    int result = snapshot ? prof_snapshot_add_segment(snapshot, &view) : -ENOMEM;
    if (result == 0)
        result = prof_output_save(path, prof_csv_write, snapshot);
    prof_snapshot_free(snapshot);
    return result;
}

int prof_save_csv(const char *path)
{
    if (!path || !*path)
        return -EINVAL;
    int saved_errno = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int result = prof_run_start() ? save(path) : prof_settings.off ? 0 : -ENOMEM;
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return result;
}

bool prof_save_at_exit(bool is_forked_child)
{
    /* Without %p, a child would overwrite its parent's file. */
    const char *pattern = prof_settings.csv_pattern;
    if (!*pattern || (is_forked_child && !prof_output_pattern_has(pattern, 'p')))
        return true;

    const ProfSegHeader *header = prof_header();
    char *path = prof_output_expand(pattern, header->pid, header->host, header->rank);
    int result = path ? prof_save_csv(path) : -ENOMEM;
    if (result < 0)
        prof_warn("cannot save %.300s: %s%s", path ? path : pattern, strerror(-result),
                  prof_file_exists() ? ". The figures are kept: see prof-cli list" : "");
    free(path);
    return result == 0;
}
