/* Finds the user's programs that are running or have left a segment behind. */
#pragma once

#include "snapshot/model/run.h"

#include <gio/gio.h>

typedef struct {
    char *path;
    ProfRun run;   /* without its losses */
    char *problem; /* why the segment cannot be read, or NULL. If set, `run` is empty */
} ProfProgram;

void prof_program_free(gpointer program);

/* ProfProgram, the running ones first, then newest first. */
GPtrArray *prof_programs_list(void);

/* The paths in a folder that pass a test, with numbers in order. Hidden files are left out. */
GPtrArray *prof_programs_list_files(const char *folder, gboolean (*is_wanted)(const char *path));

/* The paths of the segments in one folder, by pid. */
GPtrArray *prof_programs_list_segments(const char *folder);

/* The folders that are watched, for messages. */
char *prof_programs_dup_folders(void);
