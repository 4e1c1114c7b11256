/* The same OpenCL program is built again and again. */
#include "core/findings/rule.h"

#define LEAST_REPEATS 2

void prof_find_repeated_build(ProfRule *rule)
{
    const ProfBuilds *builds = rule->of.builds;
    const ProfBuildRow *chief = NULL;
    for (size_t i = 0; i < builds->row_count; i++) {
        const ProfBuildRow *row = &builds->rows[i];
        if (row->repeats > 0 && (!chief || row->repeated_time > chief->repeated_time))
            chief = row;
    }
    if (!chief || builds->repeats < LEAST_REPEATS)
        return;
    ProfShortText times = prof_format_count(chief->tally->figures->count);
    g_autofree char *first =
        *chief->kernels ? g_strdup_printf(_("The program with %s was built %s times, from the same "
                                            "code and options."),
                                          prof_quote(chief->kernels).text, times.text)
                        : g_strdup_printf(_("One program was built %s times, from the same code "
                                            "and options."),
                                          times.text);
    g_autofree char *all =
        g_strdup_printf(_("In all, %s builds were repeats, and took %s."),
                        PROF_COUNT(builds->repeats), PROF_TIME(builds->repeated_time));
    const ProfNode *path = prof_rule_find_path(rule, NULL, PROF_KIND_ZONE, "clBuildProgram");
    prof_rule_add(rule,
                  (ProfDraft){.title = _("A program is built again and again"),
                              .evidence = g_strjoin(" ", first, all, NULL),
                              .advice = g_strdup(_("Build it once, and keep the cl_program and its "
                                                   "kernels for as long as the context.")),
                              .node = path,
                              .shown = PROF_EVIDENCE_IN_BUILDS,
                              .total = builds->repeated_time,
                              .sharers = prof_rule_count_sharers(path)});
}
