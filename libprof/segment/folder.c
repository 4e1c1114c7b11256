#include "segment/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void prof_folders_find(ProfFolders *folders)
{
    folders->count = 0;
    const char *chosen = secure_getenv("PROF_DIR");
    if (chosen && *chosen) {
        snprintf(folders->paths[folders->count++], PATH_MAX, "%s", chosen);
        return;
    }

    /* Under su the variable can name another user's folder, where a folder of ours would lock them
     * out. */
    const char *runtime = secure_getenv("XDG_RUNTIME_DIR");
    struct stat status;
    if (runtime && *runtime == '/' && stat(runtime, &status) == 0 && status.st_uid == geteuid())
        snprintf(folders->paths[folders->count++], PATH_MAX, "%s/prof", runtime);
    snprintf(folders->paths[folders->count++], PATH_MAX, "/dev/shm/prof-%u", geteuid());
}

bool prof_has_suffix(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}
