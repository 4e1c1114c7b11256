#include "opencl/layer/known-binaries.h"

#include "base/hash.h"
#include "base/quiet-write.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLACES 4096
#define TRIES 4
#define FORMAT 1 /* changes with ProfProgramInfo */
#define OPEN_FLAGS (O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)

typedef struct {
    uint64_t binary;
    uint64_t check; /* processes write without a lock, so a note can be torn */
    ProfProgramInfo info;
} Note;

static uint64_t check_of(const ProfProgramInfo *info, uint64_t binary)
{
    return prof_hash_bytes(prof_hash_word(binary, FORMAT), info, prof_program_info_size(info));
}

/* Returns (transfer full) (nullable). */
static char *dup_path(uint64_t binary, unsigned try)
{
    const char *cache = secure_getenv("XDG_CACHE_HOME");
    bool has_cache = cache && *cache == '/';
    const char *start = has_cache ? cache : secure_getenv("HOME");
    char *path;
    if (!start || *start != '/' ||
        asprintf(&path, "%s%s/libprof/builds/%03x", start, has_cache ? "" : "/.cache",
                 (unsigned)(prof_hash_word(binary, try) >> 32) % PLACES) < 0)
        return NULL;
    return path;
}

static bool read_note(uint64_t binary, unsigned try, Note *note)
{
    char *path = dup_path(binary, try);
    int fd = path ? open(path, O_RDONLY | OPEN_FLAGS) : -1;
    free(path);
    if (fd < 0)
        return false;
    memset(note, 0, sizeof *note);
    ssize_t size = read(fd, note, sizeof *note);
    close(fd);
    note->info.defines[PROF_DEFINES_SIZE - 1] = note->info.options[PROF_OPTIONS_SIZE - 1] = '\0';
    return size > 0 && note->check == check_of(&note->info, note->binary);
}

/* Makes the last `count` folders of a file's path. Never the home folder, which is not ours. */
static void make_folders(char *path, unsigned count)
{
    char *slash = strrchr(path, '/');
    if (count == 0 || !slash)
        return;
    *slash = '\0';
    make_folders(path, count - 1);
    mkdir(path, 0700);
    *slash = '/';
}

static void write_note(const Note *note, unsigned try)
{
    char *path = dup_path(note->binary, try);
    if (!path)
        return;
    make_folders(path, 3);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | OPEN_FLAGS, 0600);
    free(path);
    if (fd < 0)
        return;
    prof_write_quietly(fd, (const char *)note,
                       offsetof(Note, info) + prof_program_info_size(&note->info));
    close(fd);
}

void prof_known_binaries_add(uint64_t binary, const ProfProgramInfo *info)
{
    Note *note = calloc(1, sizeof *note);
    if (!note)
        return;
    unsigned try = 0;
    while (try < TRIES && read_note(binary, try, note) && note->binary != binary)
        try++;
    *note = (Note){binary, check_of(info, binary), *info};
    write_note(note, try % TRIES);
    free(note);
}

bool prof_known_binaries_find(uint64_t binary, ProfProgramInfo *info)
{
    Note *note = malloc(sizeof *note);
    bool is_found = false;
    for (unsigned try = 0; note && !is_found && try < TRIES; try++)
        is_found = read_note(binary, try, note) && note->binary == binary;
    if (is_found)
        *info = note->info;
    free(note);
    return is_found;
}
