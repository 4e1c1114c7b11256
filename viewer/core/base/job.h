/* Long work on another thread, which the user can watch and cancel. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

typedef struct ProfJob ProfJob;

ProfJob *prof_job_new(const char *title);
ProfJob *prof_job_ref(ProfJob *job);
void prof_job_unref(ProfJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfJob, prof_job_unref)

const char *prof_job_get_title(const ProfJob *job);
double prof_job_get_progress(const ProfJob *job);

/* Returns (transfer none) what cancels the job; NULL for a NULL job. */
GCancellable *prof_job_get_cancellable(const ProfJob *job);

/* Reports progress from the working thread. `job` is (nullable). Returns FALSE once the job is
 * cancelled. */
gboolean prof_job_report(ProfJob *job, uint64_t done, uint64_t all);

/* Makes later reports cover only part number `part`, from 0, of `parts` equal parts. `job` is
 * (nullable). */
void prof_job_begin_part(ProfJob *job, guint part, guint parts);

void prof_job_finish(ProfJob *job);

/* Whether the job has finished or been cancelled. */
gboolean prof_job_is_over(const ProfJob *job);
