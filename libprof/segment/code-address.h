/* A node's location may be an address in a program or library, for a reader to turn into a file and
 * line. It then says which build of that module it holds for, in one of two ways:
 *
 *   /usr/bin/app+0x11a9 build:3f9a…        the build id
 *   /usr/bin/app+0x11a9 modified:1700…     with no build id, the file's time of change in ns
 *
 * The offset is as in the file, without the load bias.
 *
 * The stored name of a call site is a line of that form for each of the innermost calls on the
 * stack, innermost first. Each offset lies inside its call's instruction.
 *
 * An OpenMP construct's zone may be stored as its kind, "@" and such a line. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough to get past the wrappers of opencl.hpp where none is inlined. */
#define PROF_SITE_FRAMES 6

#define PROF_CONSTRUCT_PARALLEL "parallel"
#define PROF_CONSTRUCT_TASK "task"

typedef struct {
    const char *path;
    size_t path_length;
    uint64_t offset;
    const char *build_id; /* in hexadecimal (nullable) */
    uint64_t modified_ns;
} ProfCodeAddress;

/* Returns false if it does not fit. */
static inline bool prof_code_address_format(const ProfCodeAddress *address, char *text, size_t size)
{
    char modified[24];
    snprintf(modified, sizeof modified, "%" PRIu64, address->modified_ns);
    int length = snprintf(text, size, "%.*s+0x%" PRIx64 " %s:%s", (int)address->path_length,
                          address->path, address->offset, address->build_id ? "build" : "modified",
                          address->build_id ? address->build_id : modified);
    return length > 0 && (size_t)length < size;
}

static inline bool prof_code_address_is_number(const char *text, char end)
{
    size_t length = strspn(text, "0123456789abcdef");
    return length > 0 && text[length] == end;
}

/* Returns false for any other text, such as "file:line". `address` then points into `text`. */
static inline bool prof_code_address_parse(const char *text, ProfCodeAddress *address)
{
    const char *plus = strrchr(text, '+');
    if (!plus || strncmp(plus, "+0x", 3) != 0 || !prof_code_address_is_number(plus + 3, ' '))
        return false;
    const char *build = strchr(plus, ' ') + 1, *colon = strchr(build, ':');
    bool has_id = strncmp(build, "build:", strlen("build:")) == 0;
    if ((!has_id && strncmp(build, "modified:", strlen("modified:")) != 0) ||
        !prof_code_address_is_number(colon + 1, '\0'))
        return false;
    *address = (ProfCodeAddress){.path = text,
                                 .path_length = (size_t)(plus - text),
                                 .offset = strtoull(plus + 3, NULL, 16),
                                 .build_id = has_id ? colon + 1 : NULL,
                                 .modified_ns = has_id ? 0 : strtoull(colon + 1, NULL, 10)};
    return true;
}
