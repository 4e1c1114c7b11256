/* Zones whose end names nothing but a stack: each thread has one for each domain. */
#pragma once

/* Both need a connected adapter. They return the zone's level in its domain, from 0, or -1 if it
 * is too deep or there is none. A stray pop is a loss under the name `call`. */
int prof_push_zone(const void *domain, const char *name);
int prof_pop_zone(const void *domain, const char *call);
