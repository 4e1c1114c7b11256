/* Where to look for the separate debug file of a program or library: the places that gdb looks in,
 * and never the network. Needs no malloc(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *path;     /* of the program or library; absolute */
    const char *build_id; /* in hexadecimal (nullable) */
    const char *link;     /* the name in its .gnu_debuglink (nullable) */
} ProfDebugFileClues;

/* Calls `accept` with each path in turn until it returns true, and returns whether it did. The file
 * there may be missing, or belong to another build. */
bool prof_debug_file_search(ProfDebugFileClues clues, bool (*accept)(const char *path, void *data),
                            void *data);

/* The checksum that .gnu_debuglink has of the debug file. */
uint32_t prof_debug_file_checksum(const void *bytes, size_t size);
