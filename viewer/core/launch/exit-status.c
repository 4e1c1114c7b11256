#include "core/launch/exit-status.h"

#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* These are newer than the oldest kernel headers that we build with. */
#define PEER_PIDFD 77 /* SO_PEERPIDFD */
#define INFO_EXIT 8   /* PIDFD_INFO_EXIT */
typedef struct {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t exit_code;
} PidfdInfo;
#define GET_INFO _IOWR(0xFF, 11, PidfdInfo) /* PIDFD_GET_INFO */

/* Fields of /proc/PID/stat, counted from the one after the name. */
enum {
    STATE = 0,
    FLAGS = 6,
    EXIT_CODE = 49,
};
#define WAS_SIGNALLED 0x400 /* the flag PF_SIGNALED */

ProfEnding prof_ending_from_wait_status(int status)
{
    return WIFEXITED(status) ? PROF_ENDING_EXITED : PROF_ENDING_KILLED;
}

int prof_ending_open_peer(int connection)
{
    int pidfd;
    socklen_t size = sizeof pidfd;
    return getsockopt(connection, SOL_SOCKET, PEER_PIDFD, &pidfd, &size) == 0 ? pidfd : -1;
}

ProfEnding prof_ending_from_pidfd(int pidfd)
{
    PidfdInfo info = {.mask = INFO_EXIT};
    return pidfd >= 0 && ioctl(pidfd, GET_INFO, &info) == 0 && info.mask & INFO_EXIT
               ? prof_ending_from_wait_status(info.exit_code)
               : PROF_ENDING_UNKNOWN;
}

ProfEnding prof_ending_from_zombie(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid), *text = NULL;
    const char *name_end =
        g_file_get_contents(path, &text, NULL, NULL) ? g_strrstr(text, ") ") : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", -1);
    if (g_strv_length(fields) <= EXIT_CODE || !g_str_equal(fields[STATE], "Z"))
        return PROF_ENDING_UNKNOWN;
    int status = (int)g_ascii_strtoll(fields[EXIT_CODE], NULL, 10);
    /* The kernel shows a status of 0 to those who may not see the real one. */
    if (status == 0 && g_ascii_strtoull(fields[FLAGS], NULL, 10) & WAS_SIGNALLED)
        return PROF_ENDING_UNKNOWN;
    return prof_ending_from_wait_status(status);
}
