/* The folder that a launched command records in. It can be deleted at any time, as logind does at
 * logout, and is then made again. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

typedef struct {
    char *first_path;    /* the command's PROF_DIR */
    char *path;          /* the same, unless it could not be made again there */
    int fd;              /* holds the lock that says that the launcher is alive */
    GPtrArray *contents; /* what the launcher put there for the command */
} ProfLaunchFolder;

ProfLaunchFolder *prof_launch_folder_new(GError **error);
void prof_launch_folder_free(ProfLaunchFolder *folder);

/* Notes the files and links that it has now, to put them back after a deletion. */
void prof_launch_folder_remember_contents(ProfLaunchFolder *folder);

/* Makes the folder and those contents again if they are gone. */
void prof_launch_folder_restore(ProfLaunchFolder *folder);

/* The bytes that are free on its file system, and in `*total` (nullable) those that it has. */
uint64_t prof_launch_folder_measure_room(const ProfLaunchFolder *folder, uint64_t *total);

void prof_launch_folder_remove_file(const ProfLaunchFolder *folder, const char *name);
void prof_launch_folder_remove(const ProfLaunchFolder *folder);
