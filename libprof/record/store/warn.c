#include "record/store/warn.h"

#include "base/atomics.h"
#include "base/quiet-write.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CAUSES 256

static struct stat first_stderr;
static bool knows_first_stderr;

__attribute__((constructor)) static void note_stderr(void)
{
    fstat(STDERR_FILENO, &first_stderr);
    knows_first_stderr = true;
}

/* An inherited descriptor cannot be close-on-exec. That shows a replaced stderr even if libprof was
 * loaded after the replacement. */
bool prof_stderr_is_as_at_start(void)
{
    struct stat now;
    if (fstat(STDERR_FILENO, &now) != 0)
        return false;
    bool is_same = !knows_first_stderr ||
                   (now.st_dev == first_stderr.st_dev && now.st_ino == first_stderr.st_ino);
    return (is_same && fcntl(STDERR_FILENO, F_GETFD) == 0) || isatty(STDERR_FILENO);
}

__attribute__((format(printf, 1, 0))) static void warn(const char *format, va_list arguments)
{
    char line[768] = "libprof: ";
    size_t length = strlen(line);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    for (; line[length]; length++) {
        /* UTF-8 has more control characters, from C2 80 to C2 9F. */
        bool is_high = line[length - 1] == '\xC2' && (line[length] & 0xE0) == 0x80;
        if ((unsigned char)line[length] < ' ' || line[length] == '\x7F' || is_high)
            memset(line + length - is_high, '?', 1U + is_high);
    }
    line[length++] = '\n';

    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct pollfd room = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (prof_stderr_is_as_at_start() && poll(&room, 1, 0) != 0)
        prof_write_quietly(STDERR_FILENO, line, length);
    pthread_setcancelstate(cancel_state, NULL);
}

void prof_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    warn(format, arguments);
    va_end(arguments);
}

void prof_warn_once(int cause, const char *format, ...)
{
    static bool has_warned[CAUSES];
    if (prof_exchange(has_warned[(unsigned)cause % CAUSES], true))
        return;
    va_list arguments;
    va_start(arguments, format);
    warn(format, arguments);
    va_end(arguments);
}

const char *prof_error_text(int error)
{
    const char *text = strerrordesc_np(error);
    return text ? text : "Unknown error";
}
