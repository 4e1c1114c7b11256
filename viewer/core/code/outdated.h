/* Tells whether a source file has changed since the recorded code was built from it. */
#pragma once

#include "snapshot/model/run.h"

#include <gio/gio.h>

typedef enum {
    PROF_CODE_SEEMS_CURRENT,
    PROF_CODE_NEWER_THAN_RUN,
    PROF_CODE_NEWER_THAN_PROGRAM,
    PROF_CODE_OF_OTHER_HOST, /* so the times of files here say nothing */
} ProfCodeAge;

/* Returns (transfer full) (nullable) where the run's program is, as far as its process or its
 * command tells. The command was started in `folder`. It can block. */
char *prof_run_find_program(const ProfRun *run, const char *folder);

/* `program` is (nullable). It can block, since it may read the program. */
ProfCodeAge prof_code_judge_age(const char *path, guint64 modified_at, const ProfRun *run,
                                const char *program, GCancellable *cancellable);
