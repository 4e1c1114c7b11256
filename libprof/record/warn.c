#include "record/warn.h"

#include "segment/quiet-write.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void prof_warn(const char *format, ...)
{
    char line[768] = "libprof: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);

    for (; line[length]; length++)
        if ((unsigned char)line[length] < ' ')
            line[length] = '?';
    line[length++] = '\n';
    prof_write_quietly(STDERR_FILENO, line, length);
}
