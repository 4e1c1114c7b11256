/* Finds the segments that appear in a folder, which need not exist yet.
 *
 * It polls the folder's time of change. A GFileMonitor can hold an event back for 100 ms, and a
 * busy ring is overwritten in far less. */
#pragma once

#include <glib.h>

typedef struct ProfFolderScanner ProfFolderScanner;

/* Returns whether the segment has been dealt with. If not, the next scan offers it again. */
typedef gboolean (*ProfSegmentFunc)(const char *path, gpointer user_data);

ProfFolderScanner *prof_folder_scanner_new(const char *folder, ProfSegmentFunc on_segment,
                                           gpointer user_data);
void prof_folder_scanner_free(ProfFolderScanner *scanner);

/* Calls `on_segment` for each new segment. Unless `is_forced`, a folder that seems unchanged is not
 * listed. */
void prof_folder_scanner_scan(ProfFolderScanner *scanner, gboolean is_forced);
