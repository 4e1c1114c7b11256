/* Interns names: each is stored once in the segment, so equal names have equal references.
 * Lock-free. */
#pragma once

#include "base/long-names.h"
#include "record/store/arena.h"

#include <string.h>

/* For a new run. Needs the lock. */
void prof_names_reset(void);

/* The name that `text` (nullable) is recorded under: itself, "(unnamed)" or, if too long,
 * PROF_OTHER. Returns (transfer none). */
const char *prof_name_as_recorded(const char *text);

/* Both take a result of prof_name_as_recorded(). The first returns 0 if the name is not stored; the
 * second stores a copy, and returns 0 if there is no room. */
ProfRef prof_name_find(const char *name);
ProfRef prof_name_intern(const char *name);

/* The same, for a name that is only ever looked up with this `hash`. */
ProfRef prof_name_intern_hashed(const char *name, uint32_t hash);

/* Stores `name` without interning it, so that its description belongs to no other use of that name.
 * 0 if there is no room. */
ProfRef prof_name_add_described(const char *name, const char *description);

bool prof_name_is_too_long(const char *text);

/* How many runs this process and those that it was forked from have started. */
extern __attribute__((visibility("hidden"))) uint32_t prof_run_number;

/* A name together with its run, for caches that a forked child inherits. Never 0. */
static inline uint64_t prof_name_key(ProfRef name)
{
    return (uint64_t)prof_run_number << 32 | name;
}

static inline bool prof_name_key_is_current(uint64_t key)
{
    return key >> 32 == prof_run_number;
}

static inline const char *prof_name_text(ProfRef name)
{
    return ((const ProfSegText *)prof_at(name))->bytes;
}

static inline ProfSegNamePrefix *prof_name_prefix(ProfRef name)
{
    return (ProfSegNamePrefix *)prof_at(name) - 1;
}

/* prof_hash_text() of an interned name; for a function, of its bare name. */
static inline uint32_t prof_name_hash(ProfRef name)
{
    return ((const ProfSegText *)prof_at(name))->hash;
}

/* `name` may be 0. */
static inline bool prof_name_is(ProfRef name, const char *text)
{
    return name && strcmp(prof_name_text(name), text) == 0;
}
