/* What the tests of sampling have in common. */
#pragma once

#include "core/sampling/library.h"
#include "support/cli.h"
#include "support/inspect.h"

/* In a scenario: runs `work` for at least that much of the thread's CPU time. Returns the ns. */
uint64_t work_for(void (*work)(uint64_t steps), unsigned ms);

/* Adds the test twice: once for each source of samples. */
void test_add_for_sources(const char *name, void (*test)(void));

/* In such a test: "samples", or "samples=timer". */
const char *sample_feature(void);
gboolean is_by_timer(void);

/* Returns whether it skipped the test. */
gboolean skip_without_perf(void);

/* Runs prof-cli with none of root's capabilities, and with perf_event_open failing if `is_refused`.
 */
Result cli_as_user(const char *arguments, gboolean is_refused);

/* Samples a scenario to a good end, into "out.prof", and loads that. `variables` are for prof-cli.
 */
ProfSnapshot *record_samples(const char *scenario, const char *variables);

/* The sampled ns of every function of that name, below `top`. */
uint64_t sampled_ns(const ProfNode *top, const char *function);

/* The first node of that kind and name below `top`, which must exist. */
const ProfNode *find_node(const ProfNode *top, ProfKind kind, const char *name);
