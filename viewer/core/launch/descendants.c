#include "core/launch/descendants.h"

#include <signal.h>
#include <unistd.h>

static gboolean has_status(int pid, const char *text)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid), *content = NULL;
    return g_file_get_contents(path, &content, NULL, NULL) && strstr(content, text);
}

static gboolean is_zombie(int pid)
{
    return has_status(pid, "\nState:\tZ") && has_status(pid, "\nThreads:\t1\n");
}

/* Readers map segments too, but only a writer's mapping is shared and writable. */
static gboolean is_recording(int pid, const char *folder)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid), *maps = NULL;
    if (!g_file_get_contents(path, &maps, NULL, NULL))
        return FALSE;
    for (char *rest = maps, *line; (line = strsep(&rest, "\n"));)
        if (strstr(line, " rw-s ") && strstr(line, folder))
            return TRUE;
    return FALSE;
}

/* A daemon that has left the session is spared, unless it is part of what is being profiled. */
gboolean prof_descendants_signal(int session, const char *folder, int signal_number)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    gboolean found = FALSE;
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        int pid = (int)g_ascii_strtoll(name, NULL, 10);
        if (pid > 0 &&
            (getsid(pid) == session ? !is_zombie(pid) : folder && is_recording(pid, folder)))
            found |= kill(pid, signal_number) == 0;
    }
    return found;
}
