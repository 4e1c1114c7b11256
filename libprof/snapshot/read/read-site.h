/* Reads the call site of a command. A segment has the innermost calls on the stack, as addresses. A
 * reader that can look them up picks the first that is no wrapper, and any other takes the first.
 */
#pragma once

#include "snapshot/read/segment-view.h"

/* Both are valid UTF-8, and short enough to make one name. */
typedef struct {
    char function[PROF_MAX_NAME / 4];     /* empty if it is unknown */
    char location[PROF_MAX_NAME * 2 / 3]; /* "file:line", "module+0xoffset" or PROF_OTHER */
} ProfSite;

/* `frames` is as in segment/code-address.h, or any other text. Any thread that reads a segment
 * calls it. */
typedef void (*ProfSiteFinder)(const char *frames, ProfSite *site);

/* For the whole process. */
void prof_set_site_finder(ProfSiteFinder finder);

/* A text that does not fit loses its middle, and gets a hash that keeps it apart from others. */
void prof_site_set(ProfSite *site, const char *function, const char *location);

/* `ref` is the stored name of a site's node. `scratch` is overwritten. */
bool prof_read_site(ProfSegmentView *view, ProfRef ref, char scratch[PROF_TEXT_SIZE],
                    ProfSite *site);

/* Its name in a snapshot: "function (location)", or the location alone. */
void prof_site_write_name(const ProfSite *site, char name[PROF_TEXT_SIZE]);

/* If `name` is an OpenMP construct's with its address, turns it into one such as
 * "solve::parallel@12", and gives its place. */
bool prof_name_construct(char name[PROF_TEXT_SIZE], ProfSite *site);
