/* Puts items and runs into the user's language. All results are plain text, never markup. */
#pragma once

#include "core/base/printable.h"
#include "core/history/calls.h"
#include "core/view/view-nodes.h"
#include "snapshot/text/text.h"

/* Its name, printable; for a variant, its work sizes. */
char *prof_describe_name(const ProfItem *item);
char *prof_describe_name_briefly(const ProfItem *item);
char *prof_describe_name_in_full(const ProfItem *item);

/* The rest of what is known about a variant. The last two may be empty. */
char *prof_describe_build(const ProfItem *variant);
char *prof_describe_memory(const ProfItem *variant);
char *prof_describe_options(const ProfItem *variant);

const char *prof_describe_kind(ProfKind kind);
const char *prof_describe_state(ProfRunState state);
const char *prof_describe_loss(ProfLossCause cause);

/* Where the item is: its track and the zones around it, or what a row by name covers. */
char *prof_describe_place(const ProfItem *item);

/* What the program said of it with prof_describe(), or nothing. */
char *prof_describe_purpose(const ProfItem *item);

/* What the item's share is a share of, such as "12.5% of this thread’s time in zones". */
char *prof_describe_share(const ProfItem *item);

/* Its main figures on a few lines, for tooltips and screen readers. */
char *prof_describe_figures(const ProfItem *item);

/* Its mean against the baseline's. Empty if there is no comparison. */
char *prof_describe_change(const ProfNode *node);

/* How long a call took, or a counter's value. */
ProfLabel prof_describe_amount(const ProfCall *call);

/* Such as "12 calls"; or sums or values, if those are what the node counts. */
char *prof_describe_calls(const ProfNode *node, uint64_t count);

/* NULL is time. */
char *prof_describe_metric(const ProfMetric *metric);

/* The title of a histogram's axis. `multiple` is such as "ms" or "k", and may be NULL. */
char *prof_describe_axis(const ProfNode *node, const char *multiple);

/* All that a transfer has moved. Empty for anything else. */
ProfLabel prof_describe_bytes(const ProfNode *node);

/* Empty unless libprof's own cost makes up most of the zone's time. */
const char *prof_describe_overhead(const ProfNode *node);
