/* Describes view nodes, calls and metrics in the user's language. All results are plain text, never
 * markup. Every `char *` is (transfer full). */
#pragma once

#include "core/base/display-format.h"
#include "core/history/calls.h"
#include "core/view/view-nodes.h"
#include "snapshot/output/wording.h"
#include "snapshot/text/units.h"

/* The view node's name, printable; for a variant, its work sizes. The brief form has the sizes
 * without words, and the full form adds the variant's build. */
char *prof_text_of_name(const ProfViewNode *view_node);
char *prof_text_of_name_briefly(const ProfViewNode *view_node);
char *prof_text_of_name_in_full(const ProfViewNode *view_node);

/* The rest of what is known about a variant. The last two may be empty. */
char *prof_text_of_build(const ProfViewNode *variant);
char *prof_text_of_memory(const ProfViewNode *variant);
char *prof_text_of_options(const ProfViewNode *variant);

/* Where the view node is: its track and the zones around it, or what a row by name covers. */
char *prof_text_of_place(const ProfViewNode *view_node);

/* The description that the program gave with prof_describe(). Empty if there is none. */
char *prof_text_of_description(const ProfViewNode *view_node);

/* What the view node's share is a share of, such as "12.5% of this thread’s time in zones". */
char *prof_text_of_share(const ProfViewNode *view_node);

/* The view node's main figures on a few lines, for tooltips and screen readers. */
char *prof_text_of_figures(const ProfViewNode *view_node);

/* The node's mean against the baseline's, and its calls and total on a second line. Empty if there
 * is no comparison. */
char *prof_text_of_change(const ProfNode *node);

/* Where the node was in the baseline. Empty unless it has moved. */
char *prof_text_of_move(const ProfNode *node);

/* How long a call took, or a counter's value. */
ProfShortText prof_text_of_amount(const ProfCall *call);

/* Such as "12 calls"; or sums or values, if those are what the node counts. */
char *prof_text_of_calls(const ProfNode *node, uint64_t count);

/* The metric's title, with its unit if that is the user's own. A NULL metric is time. */
char *prof_text_of_metric(const ProfMetric *metric);

/* The title of a histogram's axis. `multiple` (nullable) is such as "ms" or "k". */
char *prof_text_of_axis(const ProfNode *node, const char *multiple);

/* The total bytes that an OpenCL transfer has moved. Empty for any other node. */
ProfShortText prof_text_of_bytes(const ProfNode *node);

/* The node's first call and p999 on one line, with the first call's share if that stands out. */
char *prof_text_of_outliers(const ProfNode *node);

/* Empty unless the first call stands out: it is far longer than the others, and much of the total.
 */
char *prof_text_of_warm_up(const ProfNode *node);

/* Which of the row's threads took longest. Empty unless it covers several. */
char *prof_text_of_slowest_thread(const ProfNode *node);

/* A few words for a row that is part of a folded recursion. Otherwise empty. */
char *prof_text_of_recursion(const ProfNode *node);

/* All the marks beside a name in the table; empty if there are none. */
char *prof_text_of_marks(const ProfNode *node);

/* What the row's total leaves out because it is in another row. May be empty. */
char *prof_text_of_omissions(const ProfNode *node);
