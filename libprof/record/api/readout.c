#include "record/api/readout.h"

#include "base/quiet-write.h"
#include "prof.h"
#include "record/plugin/device-api.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "record/store/function-names.h"
#include "record/store/segment-file.h"
#include "record/store/settings.h"
#include "record/store/warn.h"
#include "record/thread/own-work.h"
#include "record/zones/gate.h"
#include "snapshot/analysis/query.h"
#include "snapshot/analysis/ranks.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/output/csv-writer.h"
#include "snapshot/output/file-limits.h"
#include "snapshot/output/name-guard.h"
#include "snapshot/output/output-file.h"
#include "snapshot/read/read-segment.h"
#include "snapshot/report/report.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef int (*Use)(ProfSnapshot *snapshot, const void *request);

/* `only`, unless it is NULL, is the one path to read. */
static int use_snapshot(const ProfParsedPath *only, Use use, const void *request)
{
    PROF_OWN_WORK;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int saved_errno = errno;
    prof_plugins_collect();
    prof_clock_refine(prof_clock_now());

    ProfSegmentView view;
    prof_segment_view_borrow(&view, prof_arena_base, prof_arena_size);
    ProfSnapshot *snapshot = prof_snapshot_new();
    int result = snapshot ? prof_snapshot_add_part(snapshot, &view, only) : -ENOMEM;
    if (result == 0)
        result = use(snapshot, request);
    prof_snapshot_free(snapshot);
    errno = saved_errno;
    pthread_setcancelstate(cancel_state, NULL);
    return result;
}

typedef struct {
    const ProfSnapshot *snapshot;
    ProfExcess *excess;
    const char *path;
} Saving;

static int write_csv(FILE *out, void *data)
{
    const Saving *saving = data;
    int result = prof_csv_write(out, saving->snapshot);
    off_t bytes = ftello(out);
    *saving->excess = prof_csv_find_excess(saving->snapshot, bytes > 0 ? (uint64_t)bytes : 0);
    return result;
}

static int save(ProfSnapshot *snapshot, const void *request)
{
    Saving saving = *(const Saving *)request;
    saving.snapshot = snapshot;
    return prof_output_save(saving.path, write_csv, &saving);
}

static int save_and_check(const char *path, ProfExcess *excess)
{
    return prof_run_start() ? use_snapshot(NULL, save, &(Saving){NULL, excess, path})
                            : prof_run_error();
}

static void warn_of_excess(const char *path, ProfExcess excess, const char *remark)
{
    prof_warn("%.300s is complete, but libprof cannot open it again: it has more than %d %s%s",
              path, excess.limit, prof_excess_unit(excess.kind), remark);
}

int prof_save_csv(const char *path)
{
    if (!path || !*path)
        return -EINVAL;
    int saved_errno = errno;
    ProfExcess excess = {0};
    int result = save_and_check(path, &excess);
    if (result == 0 && excess.kind)
        warn_of_excess(path, excess, "");
    errno = saved_errno;
    return result;
}

typedef struct {
    FILE *out;
    unsigned flags;
} Printing;

/* In one piece, so that other threads' output does not come between its lines. */
static int print(ProfSnapshot *snapshot, const void *request)
{
    const Printing *printing = request;
    ProfReportOptions options = {.is_flat = printing->flags & PROF_PRINT_FLAT,
                                 .has_stddev = printing->flags & PROF_PRINT_STDDEV,
                                 .has_colour = prof_report_wants_colour(printing->out)};
    char *text = NULL;
    size_t length = 0;
    FILE *buffer = open_memstream(&text, &length);
    int result = buffer && prof_ranks_add_all(snapshot)
                     ? prof_report_write(buffer, snapshot, &options)
                     : -ENOMEM;
    if (buffer && (ferror(buffer) | fclose(buffer)))
        result = -ENOMEM;
    if (result == 0)
        result = prof_fwrite_quietly(printing->out, text, length);
    free(text);
    return result;
}

int prof_print(FILE *out, unsigned flags)
{
    if (flags & ~(PROF_PRINT_STDDEV | PROF_PRINT_FLAT))
        return -EINVAL;
    Printing printing = {out ? out : stderr, flags};
    return prof_run_start() ? use_snapshot(NULL, print, &printing) : prof_run_error();
}

typedef struct {
    ProfParsedPath path;
    const char *metric;
    ProfStats *stats;
} Query;

static int answer(ProfSnapshot *snapshot, const void *request)
{
    const Query *query = request;
    return prof_snapshot_query(snapshot, &query->path, query->metric, query->stats);
}

static bool append_zones(ProfParsedPath *path, const ProfSegNode *innermost)
{
    ProfRef zones[PROF_MAX_DEPTH];
    for (unsigned i = 0, depth = prof_zone_get_path(innermost, zones); i < depth; i++)
        if (!prof_parsed_path_append(path,
                                     prof_name_as_shown(prof_seg_node_name(prof_at(zones[i])))))
            return false;
    return true;
}

static int parse_path(ProfParsedPath *path, const char *text)
{
    if (strncmp(text, "./", 2) == 0) {
        if (!prof_gate_enter(PROF_ENTER_ENDING))
            return -ENOENT;
        const ProfSegNode *zone = prof_thread.zone;
        prof_gate_leave();
        if (!append_zones(path, zone))
            return -ENOMEM;
        text += 2;
    }
    return prof_parsed_path_parse(path, text);
}

int prof_query(const char *path, const char *metric, ProfStats *out, size_t out_size)
{
    if (!path || !out || out_size < sizeof out->count)
        return -EINVAL;
    PROF_OWN_WORK;
    int saved_errno = errno;
    ProfStats stats = {0};
    Query query = {.metric = metric ? metric : PROF_METRIC_TIME, .stats = &stats};
    int result = prof_run_start() ? parse_path(&query.path, path) : -ENOENT;
    if (result == 0)
        result = use_snapshot(&query.path, answer, &query);
    prof_parsed_path_clear(&query.path);
    memset(out, 0, out_size);
    memcpy(out, &stats, out_size < sizeof stats ? out_size : sizeof stats);
    errno = saved_errno;
    return result;
}

static void warn_of_other_run(const char *path, const char *moved_to)
{
    prof_warn("another process saved %.250s while this one ran, and that file is now %.250s. Put "
              "%%p in PROF_CSV, or %%r with a different PROF_RANK for each process",
              path, moved_to);
}

static ProfNameGuard name_guard = {.on_moved = warn_of_other_run};

__attribute__((constructor)) static void note_start(void)
{
    name_guard.started_at = prof_read_clock(CLOCK_REALTIME);
}

static int save_at_exit(ProfSnapshot *snapshot, const void *request)
{
    static char run_id[sizeof snapshot->runs->id];
    name_guard.run_id = memcpy(run_id, snapshot->runs->id, sizeof run_id);
    prof_name_guard_set(&name_guard);
    int result = save(snapshot, request);
    prof_name_guard_set(NULL);
    return result;
}

bool prof_read_out_at_exit(bool is_forked_child)
{
    PROF_OWN_WORK;
    if (prof_settings.print && prof_stderr_is_as_at_start())
        prof_print(NULL, 0);

    /* Without %p, a child would overwrite its parent's file. */
    const char *pattern = prof_settings.csv_pattern;
    if (!*pattern || (is_forked_child && !prof_output_pattern_has(pattern, 'p')))
        return true;

    const ProfSegHeader *header = prof_header();
    char *path = prof_output_expand(pattern, header->pid, header->host, header->rank);
    ProfExcess excess = {0};
    int result = path ? use_snapshot(NULL, save_at_exit, &(Saving){NULL, &excess, path}) : -ENOMEM;
    const char *remark = prof_file_exists() ? ". The figures are kept: see prof-cli list" : "";
    if (result < 0)
        prof_warn_once(-result, "cannot save %.300s: %s%s", path ? path : pattern,
                       prof_error_text(-result), remark);
    else if (excess.kind)
        warn_of_excess(path, excess, remark);
    free(path);
    return result == 0 && !excess.kind;
}
