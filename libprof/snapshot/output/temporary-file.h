/* A file that gets its name only once it is complete. Until then it has none, so nothing is left
 * of it however the process ends. Where the file system cannot do that, as NFS cannot, it has a
 * hidden name, and the next save to that folder removes it if its process has died. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int fd;
    char *path; /* its folder, and its hidden name if it has one */
    size_t folder_length;
    bool is_named;
    char **entry; /* (nullable) its place among the files to abandon */
} ProfTemporaryFile;

/* Opens an empty file in the folder of `destination`. These two return 0 or -errno. */
int prof_temporary_file_open(ProfTemporaryFile *file, const char *destination);

/* Puts it on the disk, and then in the place of `destination` in one step. */
int prof_temporary_file_publish(ProfTemporaryFile *file, const char *destination);

/* Removes it, unless it was published. Also needed after a failure to open. */
void prof_temporary_file_close(ProfTemporaryFile *file);

/* Removes the files that have hidden names, for a process that is about to die. It is safe in a
 * signal handler. */
void prof_temporary_files_abandon(void);
