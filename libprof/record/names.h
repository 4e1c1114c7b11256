/* Each text is stored once in the segment, so equal names have equal references. Lock-free. */
#pragma once

#include "record/arena.h"

#define PROF_UNNAMED "(unnamed)"

/* For a new run. Needs the lock. */
void prof_names_reset(void);

/* The name that `text` is recorded under: itself, PROF_UNNAMED or, if too long, PROF_OTHER. */
const char *prof_name_as_recorded(const char *text);

/* Both take a name as recorded. They return 0 if it is unknown, or there is no room for it. */
ProfRef prof_name_find(const char *name);
ProfRef prof_name_intern(const char *name);

/* A text of its own, apart from any name that equals it. 0 if there is no room. */
ProfRef prof_name_add_described(const char *name, const char *description);

/* Interns what a caller passed, and counts a loss if it is too long. */
ProfRef prof_name_accept(const char *text);

bool prof_name_is_too_long(const char *text);

/* How much of it fits in `most` bytes without splitting a character. */
size_t prof_text_cut(const char *text, size_t most);

/* A name together with its run, for caches that a forked child inherits. Never 0. */
uint64_t prof_name_key(ProfRef name);
bool prof_name_key_is_current(uint64_t key);

static inline const char *prof_name_text(ProfRef name)
{
    return ((const ProfSegText *)prof_at(name))->bytes;
}
