/* The words for kinds, states, figures, marks and losses, which the reports and the viewer share.
 *
 * A name is part of the CSV format. A title or a meaning is English that the viewer translates,
 * and that a report writes in lower case. */
#pragma once

#include "snapshot/analysis/statistic.h"

const char *prof_kind_name(ProfKind kind);
const char *prof_kind_title(ProfKind kind);

const char *prof_run_state_name(ProfRunState state);
const char *prof_run_state_title(ProfRunState state);

/* An unknown clock has an empty name, and a NULL title. */
const char *prof_clock_name(ProfClock clock);
const char *prof_clock_title(ProfClock clock);

/* A run that was not sampled has an empty name, and a NULL title. */
const char *prof_sample_source_name(ProfSampleSource source);
const char *prof_sample_source_title(ProfSampleSource source);

const char *prof_loss_cause_name(ProfLossCause cause);
const char *prof_loss_cause_meaning(ProfLossCause cause);

/* Whether only a detail was lost, such as a name, so that every total of time is still right. */
bool prof_loss_cause_is_harmless(ProfLossCause cause);

const char *prof_statistic_title(ProfStatistic statistic);

/* The title of what the node counts: calls, a counter's values, or sums per iteration. */
const char *prof_count_title(const ProfNode *node);

/* A warning beside a row's name. */
typedef enum {
    PROF_MARK_MOSTLY_OVERHEAD,
    PROF_MARK_PARTLY_MEASURED,
    PROF_MARK_COUNT,
} ProfMark;

/* NULL if the node does not have that mark. */
const char *prof_mark_title(const ProfNode *node, ProfMark mark);
