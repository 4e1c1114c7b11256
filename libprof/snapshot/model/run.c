#include "snapshot/model/run.h"

#include <stdlib.h>
#include <string.h>

bool prof_run_add_loss(ProfRun *run, ProfLossCause cause, const char *name, uint64_t count)
{
    if (count == 0)
        return true;
    ProfLoss *losses = reallocarray(run->losses, run->loss_count + 1, sizeof *losses);
    if (!losses)
        return false;
    run->losses = losses;
    char *copy = name ? strdup(name) : NULL;
    losses[run->loss_count++] = (ProfLoss){cause, count, copy};
    return copy || !name;
}

ProfRun *prof_run_copy(const ProfRun *run)
{
    ProfRun *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *run;
    copy->next = NULL;
    copy->losses = NULL;
    copy->loss_count = 0;
    for (size_t i = 0; i < run->loss_count; i++) {
        const ProfLoss *loss = &run->losses[i];
        if (!prof_run_add_loss(copy, loss->cause, loss->name, loss->count)) {
            prof_run_free(copy);
            return NULL;
        }
    }
    return copy;
}

void prof_run_free(ProfRun *run)
{
    for (size_t i = 0; i < run->loss_count; i++)
        free(run->losses[i].name);
    free(run->losses);
    free(run);
}
