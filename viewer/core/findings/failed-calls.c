/* Enqueues, allocations or builds fail. Other calls are often made only to see whether they do. */
#include "core/base/host-calls.h"
#include "core/findings/rule.h"
#include "snapshot/analysis/tally-sums.h"

#define MAX_LOG_WIDTH 160

static gboolean is_build(const char *call)
{
    return prof_host_call_of(call) == PROF_HOST_CALL_COMPILES && !g_str_has_prefix(call, "clGet");
}

static gboolean is_enqueue_or_allocation(const char *call)
{
    static const char *const patterns[] = {"clEnqueue*", "clCreate*Buffer*", "clCreateImage*",
                                           "clCreatePipe", "cl*Alloc*"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], call))
            return TRUE;
    return FALSE;
}

static const char *advise(const char *call, const char *error)
{
    if (is_build(call))
        return _("Its kernels cannot run until that is fixed. The list of builds has the start of "
                 "the log.");
    if (strstr(error, "_WORK_"))
        return _("Such a launch does nothing. The local size must divide the global size, and be "
                 "within the kernel’s CL_KERNEL_WORK_GROUP_SIZE.");
    if (g_str_equal(error, "CL_INVALID_KERNEL_ARGS"))
        return _("Such a launch does nothing. Set every argument of the kernel first.");
    if (strstr(error, "_OUT_OF_") || strstr(error, "_ALLOCATION_") ||
        g_str_equal(error, "CL_INVALID_BUFFER_SIZE"))
        return _("Check the sizes against the device’s limits, and release what is no longer "
                 "needed.");
    return _("Such a call does nothing. Check its arguments, and that the program looks at what "
             "it returns.");
}

/* Returns (transfer full) (nullable) the line of a failed build's log that best says why. */
static char *dup_log_line(const ProfBuilds *builds)
{
    if (builds->row_count == 0 || !builds->rows->has_failed)
        return NULL;
    const char *log = builds->rows->log, *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n')
        line--;
    line = line ? line : log;
    g_autofree char *whole = g_strndup(line, strcspn(line, "\r\n"));
    g_autofree char *shortened = prof_dup_shortened(whole, MAX_LOG_WIDTH);
    return *whole ? g_strdup_printf(_("The log says: %s"), shortened) : NULL;
}

static void add_failure(ProfRule *rule, const ProfNode *failure)
{
    const char *kernel = prof_failure_kernel(failure), *error = prof_failure_error(failure);
    uint64_t count = failure->figures->count;
    /* Translators: an OpenCL function, and a kernel. */
    g_autofree char *call =
        kernel ? g_strdup_printf(_("%s of %s"), failure->name, prof_quote(kernel).text)
               : g_strdup(failure->name);
    g_autofree char *failed = g_strdup_printf(
        g_dngettext(NULL, "%s failed %s time, with %s.", "%s failed %s times, with %s.", count),
        call, PROF_COUNT(count), error);
    gboolean builds = is_build(failure->name);
    g_autofree char *log = builds ? dup_log_line(rule->of.builds) : NULL;
    g_autofree char *enqueue = g_strconcat(failure->name, " (enqueue)", NULL);
    const char *zone = prof_rule_find_zone(rule, enqueue) ? enqueue : failure->name;
    prof_rule_add(
        rule, (ProfDraft){.title = builds ? _("A build fails") : _("OpenCL calls fail"),
                          .evidence = g_strjoin(" ", failed, log, NULL),
                          .advice = g_strdup(advise(failure->name, error)),
                          .node = prof_rule_find_path(rule, NULL, PROF_KIND_ZONE, zone),
                          .shown = builds ? PROF_EVIDENCE_IN_BUILDS : PROF_EVIDENCE_IN_DEVICE_FACTS,
                          .total = NAN});
}

void prof_find_failed_calls(ProfRule *rule)
{
    ProfRanked failures;
    prof_rank_tallies(&failures, rule->of.tallies->top->first_child, PROF_KIND_ERROR);
    for (size_t i = 0; i < failures.count; i++)
        if (is_build(failures.top[i].node->name) ||
            is_enqueue_or_allocation(failures.top[i].node->name))
            add_failure(rule, failures.top[i].node);
}
