#include "segment/rank.h"

#include <stdlib.h>

int32_t prof_rank_parse(const char *value)
{
    char *rest;
    long rank = strtol(value, &rest, 10);
    return rank >= 0 && rank <= INT32_MAX && !*rest ? (int32_t)rank : -1;
}

int32_t prof_rank_find(ProfVariableGetter *get, void *data)
{
    /* A process inherits the variables of every launcher above it, so those that run inside others
     * come first: torchrun under MPI, and MPI under a scheduler. Schedulers set PMIX_RANK too, and
     * MPICH's launcher passes it on unchanged. */
    static const struct {
        const char *name;
        const char *companion; /* (nullable) must be set too, since the name alone says little */
    } sources[] = {
        {"PROF_RANK", NULL},
        {"RANK", "TORCHELASTIC_RUN_ID"}, /* torchrun */
        {"OMPI_COMM_WORLD_RANK", NULL},  /* Open MPI */
        {"PMI_RANK", NULL},              /* MPICH and its relatives */
        {"PMI_ID", "PMI_PORT"},          /* the same, with mpiexec -pmi-port */
        {"PALS_RANKID", NULL},           /* HPE's PALS */
        {"FLUX_TASK_RANK", NULL},
        {"RANK", "LOCAL_RANK"}, /* launchers that follow torchrun's convention */
        {"PMIX_RANK", NULL},
        {"SLURM_PROCID", NULL},
        {"RANK", "WORLD_SIZE"}, /* the same, but possibly set once for a whole job */
    };
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        const char *value = get(sources[i].name, data);
        if (value && (!sources[i].companion || get(sources[i].companion, data)) &&
            prof_rank_parse(value) >= 0)
            return prof_rank_parse(value);
    }
    return -1;
}
