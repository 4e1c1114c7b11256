/* The details pane's account of waits for locks and of allocations, in the user's language. */
#pragma once

#include "core/view/view-nodes.h"

#define PROF_MAX_CULPRIT_FACTS 3

typedef enum {
    PROF_CULPRITS_OF_LOCKS,
    PROF_CULPRITS_OF_ALLOCATIONS,
    PROF_CULPRIT_SUBJECTS,
} ProfCulpritSubject;

/* Its texts are printable, and no markup. */
typedef struct {
    char *figure, *text, *detail;
    gboolean is_of_selection;
} ProfCulpritFact;

/* Returns (transfer full) (element-type ProfCulpritFact) the selection's own facts, and then the
 * largest of the rest of the program. A thread's own are those of all its zones.
 * `selection` is (nullable). */
GArray *prof_culprit_facts_list(const ProfViewModel *model, const ProfViewNode *selection,
                                ProfCulpritSubject subject);
