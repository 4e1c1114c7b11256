#include "segment/liveness.h"

#include "base/hash.h"
#include "segment/ticks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>

#define MAX_TOKEN_SIZE 4096

bool prof_segment_lock_by_mapping(const char *path)
{
    /* The lock belongs to this opening of the file, which no other mapping may share: a forked
     * child would inherit that one, and make a dead parent look alive. */
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    void *page = fcntl(fd, F_OFD_SETLK, &lock) == 0 ? mmap(NULL, 1, PROT_NONE, MAP_SHARED, fd, 0)
                                                    : MAP_FAILED;
    int error = errno;
    close(fd);
    errno = error;
    return page != MAP_FAILED && madvise(page, 1, MADV_DONTFORK) == 0;
}

void prof_segment_lock_by_descriptor(int fd)
{
    /* Unlike F_OFD_SETLK's, this lock is not shared with a child that inherits the descriptor. */
    fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
}

/* Tells the token from any other that has its id, later or in another namespace. With the inode, a
 * copy of the segment is not taken to be alive. Zero if there is no such token. */
static uint32_t stamp_of(int id, ino_t inode)
{
    struct shmid_ds token;
    if (shmctl(id, IPC_STAT, &token) != 0)
        return 0;
    uint32_t birth = prof_hash_pair((uint32_t)token.shm_ctime, (uint32_t)token.shm_segsz);
    return prof_hash_pair(birth, (uint32_t)inode) | 1;
}

/* The system has only some thousands of ids, and other programs may need them. */
static bool has_ids_to_spare(void)
{
    union {
        struct shmid_ds any;
        struct shminfo limits;
        struct shm_info use;
    } first = {0}, second = {0};
    return shmctl(0, IPC_INFO, &first.any) < 0 || shmctl(0, SHM_INFO, &second.any) < 0 ||
           (unsigned long)second.use.used_ids < first.limits.shmmni / 2;
}

void prof_segment_make_token(ProfSegHeader *header, ino_t inode)
{
    /* The size serves only to tell apart tokens that were made in the same second. */
    size_t size = 1 + prof_read_clock(CLOCK_MONOTONIC) % MAX_TOKEN_SIZE;
    int id = has_ids_to_spare() ? shmget(IPC_PRIVATE, size, 0444) : -1;
    if (id < 0)
        return;
    void *page = shmat(id, NULL, SHM_RDONLY);
    shmctl(id, IPC_RMID, NULL);
    if (page == MAP_FAILED || madvise(page, 1, MADV_DONTFORK) != 0)
        return;
    header->token_id = (uint32_t)id;
    header->token_stamp = stamp_of(id, inode);
}

static bool has_token(int fd)
{
    struct {
        uint32_t id, stamp;
    } token;
    struct stat file;
    return pread(fd, &token, sizeof token, offsetof(ProfSegHeader, token_id)) == sizeof token &&
           token.stamp != 0 && fstat(fd, &file) == 0 &&
           stamp_of((int)token.id, file.st_ino) == token.stamp;
}

bool prof_segment_is_alive(int fd)
{
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    return (fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) || has_token(fd);
}
