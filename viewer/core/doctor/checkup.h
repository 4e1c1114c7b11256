/* Writes the doctor's results as they come, one line for each check, and counts the failures. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef enum {
    PROF_CHECK_OK,
    PROF_CHECK_NOTE, /* worth knowing, but libprof's figures are right */
    PROF_CHECK_FAILED,
} ProfCheckResult;

typedef struct {
    FILE *out;
    guint checks, failures;
    guint timeout_s; /* for one call to a driver */
    int signal;      /* that has asked the doctor to stop, or 0; nothing is written after it */
} ProfCheckup;

/* The texts may be a driver's, in any encoding and with control characters. */
void prof_checkup_add(ProfCheckup *checkup, ProfCheckResult result, const char *name,
                      const char *format, ...) G_GNUC_PRINTF(4, 5);

/* A further line for the last check. */
void prof_checkup_add_detail(ProfCheckup *checkup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line that is no check, such as a heading. */
void prof_checkup_add_line(ProfCheckup *checkup, const char *format, ...) G_GNUC_PRINTF(2, 3);

void prof_checkup_begin_section(ProfCheckup *checkup);
