#include "record/store/handover.h"

#include "segment/launcher.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#define AMPLE_ROOM (256U << 20)

static char socket_name[PROF_MAX_SOCKET_NAME];
static const char *launchers_folder; /* NULL if there is no launcher */

void prof_handover_find_launcher(const char *folder)
{
    const char *value = secure_getenv(PROF_LAUNCHER_VARIABLE);
    const char *colon = value ? strchr(value, ':') : NULL;
    launchers_folder = NULL;
    if (colon && colon - value < PROF_MAX_SOCKET_NAME && strcmp(colon + 1, folder) == 0) {
        snprintf(socket_name, sizeof socket_name, "%.*s", (int)(colon - value), value);
        launchers_folder = folder;
    }
}

bool prof_handover_is_wanted(void)
{
    return launchers_folder != NULL;
}

static bool send_file(int connection, int fd, const char *file_name)
{
    ProfLauncherControl control = {0};
    struct iovec text = {(char *)file_name, strlen(file_name)};
    struct msghdr message = {.msg_iov = &text,
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = sizeof control.bytes};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    rights->cmsg_len = CMSG_LEN(sizeof fd);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(rights), &fd, sizeof fd);
    return sendmsg(connection, &message, MSG_NOSIGNAL) > 0;
}

/* Returns a connection to the launcher, or -1. */
static int connect_to_launcher(void)
{
    int connection = launchers_folder ? socket(AF_UNIX, PROF_LAUNCHER_SOCKET_TYPE, 0) : -1;
    if (connection < 0)
        return -1;
    struct sockaddr_un address;
    socklen_t length = prof_launcher_address(&address, socket_name);
    if (connect(connection, (struct sockaddr *)&address, length) == 0 &&
        prof_launcher_check_peer(connection) >= 0)
        return connection;
    close(connection);
    return -1;
}

bool prof_handover_should_spare_folder(void)
{
    struct statfs room;
    if (!launchers_folder || statfs(launchers_folder, &room) != 0 ||
        room.f_bavail >= room.f_blocks / 4 || room.f_bavail * room.f_bsize >= AMPLE_ROOM)
        return false;
    int connection = connect_to_launcher();
    if (connection >= 0)
        close(connection);
    return connection >= 0;
}

bool prof_handover_send(int segment_fd, const char *file_name)
{
    int connection = connect_to_launcher();
    if (connection < 0)
        return false;
    bool is_sent = send_file(connection, segment_fd, file_name);
    close(connection);
    return is_sent;
}

void prof_handover_report_failure(const char *file_name)
{
    static char path[PATH_MAX + NAME_MAX + sizeof PROF_UNRECORDED_SUFFIX];
    if (!launchers_folder)
        return;
    snprintf(path, sizeof path, "%s/%s" PROF_UNRECORDED_SUFFIX, launchers_folder, file_name);
    /* Not open(), since a lack of descriptors may be the very cause. */
    mknod(path, S_IFREG | 0600, 0);
}
