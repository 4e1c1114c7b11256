/* Finds the unnamed types in a demangled name, and the scope of each. In
 * "void run<f(int)::$_7>()", the type is "$_7" and its scope is "f(int)::". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PROF_MAX_BRACKETS 1024

typedef struct {
    const char *start, *end;
    uint64_t scope; /* a hash of its text */
    uint32_t number;
} ProfUnnamedType;

typedef struct {
    const char *at;
    unsigned depth;
    /* The name outside all brackets, and each bracket that is open. */
    struct {
        char closer;
        const char *start; /* of the qualified name that is being read there */
    } levels[PROF_MAX_BRACKETS];
} ProfNameScanner;

void prof_name_scanner_start(ProfNameScanner *scanner, const char *name);
bool prof_name_scanner_next(ProfNameScanner *scanner, ProfUnnamedType *found);
