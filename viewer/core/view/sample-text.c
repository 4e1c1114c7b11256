#include "core/view/sample-text.h"

#include "core/view/columns.h"

#include <glib/gi18n.h>
#include <math.h>

/* With fewer, a margin of error would itself be a guess. */
#define LEAST_SAMPLES_FOR_MARGIN 10

char *prof_text_of_estimate(const ProfNode *node)
{
    if (!prof_kind_is_sampled(node->kind))
        return g_strdup("");
    uint64_t count = node->figures->count;
    ProfShortText number = prof_format_count(count), margin;
    if (count < LEAST_SAMPLES_FOR_MARGIN)
        return g_strdup_printf(g_dngettext(NULL, "A rough estimate, from only %s sample",
                                           "A rough estimate, from only %s samples", count),
                               number.text);
    /* Two standard errors of a count of chance events. */
    g_snprintf(margin.text, sizeof margin.text, "%.0f%%", ceil(200 / sqrt((double)count)));
    /* Translators: the second is a margin of error, such as "6%". */
    return g_strdup_printf(g_dngettext(NULL, "Estimated from %s sample, to within about %s",
                                       "Estimated from %s samples, to within about %s", count),
                           number.text, margin.text);
}

char *prof_text_of_states(const ProfNode *node)
{
    if (isnan(prof_statistic(node, PROF_STAT_RUNNING)))
        return g_strdup("");
    /* Translators: three shares of a zone's time, such as "12%". */
    return g_strdup_printf(_("Running %s, waiting for a processor %s, blocked %s"),
                           prof_statistic_text(node, PROF_STAT_RUNNING).text,
                           prof_statistic_text(node, PROF_STAT_RUNNABLE).text,
                           prof_statistic_text(node, PROF_STAT_BLOCKED).text);
}

char *prof_text_of_outside(const ProfNode *root)
{
    if (root->kind != PROF_KIND_THREAD || root->time == 0 || root->self == 0)
        return g_strdup("");
    return g_strdup_printf(_("%s sampled outside zones"),
                           prof_format_estimate(prof_format_duration((double)root->self)).text);
}

const char *prof_text_of_state(ProfThreadState state)
{
    return state == PROF_THREAD_RUNNABLE
               ? _("Waiting for a processor")
               : _(prof_statistic_title((ProfStatistic)(PROF_STAT_RUNNING + state)));
}
