/* How a program hands its segment to the `prof-cli run` or viewer that launched it, so that the
 * recording does not depend on the folder.
 *
 * The launcher sets PROF_LAUNCHER to "SOCKET:FOLDER", which holds only while PROF_DIR is still that
 * folder. As a run starts, the program connects to the socket and sends one message: the name of
 * the segment's file, with its descriptor. It waits for no answer. A program that cannot connect is
 * found in the folder. One that has no segment at all leaves an empty file there, which takes no
 * room, so that it is counted. */
#pragma once

#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define PROF_LAUNCHER_VARIABLE "PROF_LAUNCHER"
/* If it is on, a run starts when its process did, since that is when the samples do. */
#define PROF_SAMPLED_VARIABLE "PROF_SAMPLED"
/* The adapters that are on only by default, separated by commas. */
#define PROF_UNASKED_VARIABLE "PROF_UNASKED"
#define PROF_MAX_SOCKET_NAME 64
#define PROF_UNRECORDED_SUFFIX ".unrecorded"

#define PROF_LAUNCHER_SOCKET_TYPE (SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC)

/* The address is abstract, so that it cannot be deleted. `name` is shorter than
 * PROF_MAX_SOCKET_NAME. Returns the address's length. */
static inline socklen_t prof_launcher_address(struct sockaddr_un *address, const char *name)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(address->sun_path + 1, name, strlen(name));
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
}

/* Anyone can use an abstract address, so each end checks who the other is. Returns the other's pid,
 * 0 if this pid namespace cannot see it, or -1 if it is another user's. */
static inline pid_t prof_launcher_check_peer(int connection)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
                   peer.uid == geteuid()
               ? peer.pid
               : -1;
}

/* Room for the one descriptor of a message. */
typedef union {
    char bytes[CMSG_SPACE(sizeof(int))];
    struct cmsghdr alignment;
} ProfLauncherControl;
