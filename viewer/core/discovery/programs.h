/* Finds the user's programs that are running or have left a segment behind, launched ones too. */
#pragma once

#include "snapshot/model/run.h"

#include <gio/gio.h>

typedef struct {
    char *path;
    ProfRun run;   /* without its losses */
    char *problem; /* (nullable) why the segment cannot be read; `run` is then empty */
} ProfProgram;

void prof_program_free(gpointer program);

/* Returns (transfer full) (element-type ProfProgram) the running ones first, then newest first. */
GPtrArray *prof_programs_list(void);

/* Returns (transfer full) (element-type filename) the paths in a folder that pass `is_wanted`,
 * sorted with "2" before "10". Hidden files are left out. */
GPtrArray *prof_programs_list_files(const char *folder, gboolean (*is_wanted)(const char *path));

/* Returns (transfer full) (element-type filename) the segments in one folder, sorted by pid. */
GPtrArray *prof_programs_list_segments(const char *folder);

/* The names of the folders that are searched for segments, for messages. */
char *prof_programs_dup_folders(void);
