/* The window's account of each device's busy time, idle gaps and memory, and of failed calls: a few
 * short lists, in the user's language. */
#pragma once

#include "core/view/view-model.h"

#define PROF_MAX_FACTS 6

/* The parts of a device's time, in the order of its list. */
enum {
    PROF_FACT_KERNELS,
    PROF_FACT_BOTH,
    PROF_FACT_TRANSFERS,
    PROF_FACT_OTHER,
    PROF_FACT_IDLE,
    PROF_FACT_PLAIN, /* no part of it */
};

typedef struct {
    char *figure, *text;
    char *detail; /* (nullable) */
    int part;
    double share; /* of the device's time */
} ProfFact;

typedef struct {
    char *title, *subtitle;
    gboolean is_warning;
    ProfFact facts[PROF_MAX_FACTS];
    guint count;
} ProfFactList;

/* Returns (transfer full) (element-type ProfFactList). Its texts are printable, and no markup. */
GPtrArray *prof_device_facts_list(const ProfViewModel *model);

/* Returns (transfer full) (nullable) such as "busy for 27.4% of 6.20 s", for a root by path. */
char *prof_text_of_busy_share(const ProfViewModel *model, const ProfNode *root);
