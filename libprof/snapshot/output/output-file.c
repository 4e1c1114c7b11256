#include "snapshot/output/output-file.h"

#include "base/quiet-write.h"
#include "snapshot/output/temporary-file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int fd;
    int error;
    off64_t written;
} Sink;

static ssize_t write_to_sink(void *data, const char *bytes, size_t length)
{
    Sink *sink = data;
    if (!sink->error)
        sink->error = prof_write_quietly(sink->fd, bytes, length);
    sink->written += (off64_t)length;
    return sink->error ? 0 : (ssize_t)length;
}

/* Serves ftello() alone, even on a pipe. */
static int tell_position(void *data, off64_t *offset, int from)
{
    if (*offset != 0 || from != SEEK_CUR)
        return -1;
    *offset = ((const Sink *)data)->written;
    return 0;
}

static int write_to(int fd, ProfWriteFunc write, void *data)
{
    Sink sink = {.fd = fd};
    FILE *out = fopencookie(&sink, "w",
                            (cookie_io_functions_t){.write = write_to_sink, .seek = tell_position});
    if (!out)
        return -ENOMEM;
    __fsetlocking(out, FSETLOCKING_BYCALLER); /* it is private, and locking is most of a fputc() */
    int result = write(out, data);
    fclose(out);
    return result == 0 ? sink.error : result;
}

static int write_and_close(int fd, ProfWriteFunc write, void *data)
{
    int result = write_to(fd, write, data);
    return close(fd) != 0 && result == 0 ? -errno : result;
}

/* Uses a plain stream, so that `write` can tell that it goes to a terminal. */
static int write_to_terminal_and_close(int fd, ProfWriteFunc write, void *data)
{
    FILE *out = fdopen(fd, "w");
    if (!out) {
        close(fd);
        return -ENOMEM;
    }
    int result = write(out, data);
    return fclose(out) != 0 && result == 0 ? -errno : result;
}

static int replace(const char *path, const struct stat *old, ProfWriteFunc write, void *data)
{
    ProfTemporaryFile file;
    int result = prof_temporary_file_open(&file, path);
    if (result == 0 && old)
        fchmod(file.fd, old->st_mode & 0777);
    if (result == 0)
        result = write_to(file.fd, write, data);
    if (result == 0)
        result = prof_temporary_file_publish(&file, path);
    prof_temporary_file_close(&file);
    return result;
}

/* The descriptor, stdout or stderr, that writes to `file`; or -1. Replacing such a file, as with a
 * redirected /dev/stdout, would lose the rest of the program's output. */
static int standard_stream_for(const struct stat *file)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat stream;
        if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return fd;
    }
    return -1;
}

int prof_output_save(const char *path, ProfWriteFunc write, void *data)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace(path, NULL, write, data) : -errno;

    int stream = standard_stream_for(&old);
    if (stream >= 0 || !S_ISREG(old.st_mode)) {
        /* O_NONBLOCK makes a pipe that nobody reads an error rather than a hang. */
        int fd = stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, 0)
                             : open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
        if (fd < 0)
            return -errno;
        if (stream < 0)
            fcntl(fd, F_SETFL, 0);
        return isatty(fd) ? write_to_terminal_and_close(fd, write, data)
                          : write_and_close(fd, write, data);
    }

    /* A link stays a link, and a file that was made read-only stays as it is. */
    char *target = faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? realpath(path, NULL) : NULL;
    /* On a file server, another process's save can take the name away for a moment. */
    if (!target && errno == ENOENT)
        return replace(path, &old, write, data);
    int result = target ? replace(target, &old, write, data) : -errno;
    free(target);
    return result;
}

char *prof_output_expand(const char *pattern, int32_t pid, const char *host, int32_t rank)
{
    char *path = NULL;
    size_t length;
    FILE *out = open_memstream(&path, &length);
    if (!out)
        return NULL;
    for (const char *c = pattern; *c; c++) {
        if (*c != '%' || !c[1] || !strchr("phr%", c[1]))
            fputc(*c, out);
        else if (*++c == 'p')
            fprintf(out, "%d", pid);
        else if (*c == 'r')
            fprintf(out, "%d", rank < 0 ? 0 : rank);
        else if (*c == '%')
            fputc('%', out);
        else
            for (const char *h = host; *h; h++)
                fputc(*h == '/' ? '_' : *h, out);
    }
    fclose(out);
    return path;
}

bool prof_output_pattern_has(const char *pattern, char placeholder)
{
    for (const char *c = pattern; (c = strchr(c, '%')) && c[1]; c += 2)
        if (c[1] == placeholder)
            return true;
    return false;
}
