/* How a writer shows that it is alive. Each sign ends with the process or at its exec, is not
 * inherited by a child, and needs no pid, so it holds across pid namespaces.
 *
 * The usual sign is a lock on the segment that a mapping keeps, with no descriptor. On overlayfs a
 * mapping keeps the underlying file and not the one that was locked, so that lock is dropped at
 * close. There the writer gives two signs, and either is enough:
 *
 * - A lock that a descriptor keeps. Every reader sees it, but a daemon may close the descriptor.
 * - A token: an empty System V memory segment, which the kernel destroys once it is unmapped.
 *   Closing descriptors does not affect it, but only readers in the same IPC namespace see it. */
#pragma once

#include "segment/layout.h"

#include <sys/types.h>

/* False, with errno set, if a call failed. Success does not mean that the lock has stayed: ask
 * prof_segment_is_alive(). */
bool prof_segment_lock_by_mapping(const char *path);

/* The lock lasts until this process closes any descriptor of the file. */
void prof_segment_lock_by_descriptor(int fd);

/* Names the token in the header, if one can be made. `inode` is that of the segment's file. */
void prof_segment_make_token(ProfSegHeader *header, ino_t inode);

/* Whether the segment's writer is alive. It takes no lock itself, so a reader can never hold a
 * writer up. */
bool prof_segment_is_alive(int fd);
