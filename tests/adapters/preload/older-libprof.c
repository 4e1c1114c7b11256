/* A libprof from before the preloaded libraries: it can only warn. */
#include <stdio.h>

void prof_private_warn(const char *message);

void prof_private_warn(const char *message)
{
    fprintf(stderr, "older libprof: %s\n", message);
}
