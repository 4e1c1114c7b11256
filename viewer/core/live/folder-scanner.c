#include "core/live/folder-scanner.h"

#include "core/discovery/programs.h"

#include <sys/stat.h>

/* File systems round their times, so a folder can change again within this and seem the same. */
#define TIME_GRANULARITY_SECONDS 2

struct ProfFolderScanner {
    char *folder;
    ProfSegmentFunc on_segment;
    gpointer user_data;
    GHashTable *known_paths;
    struct timespec settled_time; /* the folder's mtime when it last had nothing new; or zeroes */
};

ProfFolderScanner *prof_folder_scanner_new(const char *folder, ProfSegmentFunc on_segment,
                                           gpointer user_data)
{
    ProfFolderScanner *self = g_new(ProfFolderScanner, 1);
    *self = (ProfFolderScanner){.folder = g_strdup(folder),
                                .on_segment = on_segment,
                                .user_data = user_data,
                                .known_paths =
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return self;
}

void prof_folder_scanner_free(ProfFolderScanner *self)
{
    g_hash_table_unref(self->known_paths);
    g_free(self->folder);
    g_free(self);
}

void prof_folder_scanner_scan(ProfFolderScanner *self, gboolean is_forced)
{
    /* A script can leave thousands of segments there, which take long to list. */
    struct stat status;
    if (stat(self->folder, &status) != 0 ||
        (!is_forced && status.st_mtim.tv_sec == self->settled_time.tv_sec &&
         status.st_mtim.tv_nsec == self->settled_time.tv_nsec))
        return;
    gboolean is_settled = time(NULL) > status.st_mtime + TIME_GRANULARITY_SECONDS;
    g_autoptr(GPtrArray) paths = prof_programs_list_segments(self->folder);
    for (guint i = 0; i < paths->len; i++) {
        if (g_hash_table_contains(self->known_paths, paths->pdata[i]))
            continue;
        if (self->on_segment(paths->pdata[i], self->user_data))
            g_hash_table_add(self->known_paths, g_strdup(paths->pdata[i]));
        else
            is_settled = FALSE;
    }
    self->settled_time = is_settled ? status.st_mtim : (struct timespec){0};
}
