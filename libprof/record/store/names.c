#include "record/store/names.h"

#include "base/atomics.h"
#include "base/hash.h"

#include <string.h>

#define ROOT_BITS 14

/* Names form trees that branch on the bits of their hashes. They grow without rebuilding, and
 * millions of names are a dozen steps deep. A text's second branch lies just before it. */
static ProfRef roots[1 << ROOT_BITS];
uint32_t prof_run_number;

void prof_names_reset(void)
{
    if (prof_run_number++ > 0)
        memset(roots, 0, sizeof roots);
}

bool prof_name_is_too_long(const char *text)
{
    return text && strnlen(text, PROF_MAX_NAME + 1) > PROF_MAX_NAME;
}

const char *prof_name_as_recorded(const char *text)
{
    if (!text || !*text)
        return PROF_UNNAMED;
    return prof_name_is_too_long(text) ? PROF_OTHER : text;
}

/* Returns the stored name. If there is none, returns 0, and `link` is the empty link where it
 * belongs. */
static ProfRef search(const char *name, uint32_t hash, ProfRef **link)
{
    *link = &roots[hash % (1 << ROOT_BITS)];
    for (uint32_t branch_bits = hash >> ROOT_BITS;; branch_bits >>= 1) {
        ProfRef ref = prof_acquire(**link);
        ProfSegText *text = prof_at(ref);
        if (!ref || (text->hash == hash && strcmp(text->bytes, name) == 0))
            return ref;
        *link = branch_bits % 2 ? &prof_name_prefix(ref)->other_branch : &text->branch;
    }
}

ProfRef prof_name_find(const char *name)
{
    ProfRef *link;
    return search(name, prof_hash_text(name), &link);
}

static ProfSegText *store(const char *bytes)
{
    size_t length = strlen(bytes);
    ProfSegNamePrefix *room =
        prof_arena_alloc(sizeof *room + sizeof(ProfSegText) + length + 1, _Alignof(ProfSegText));
    if (!room)
        return NULL;
    ProfSegText *text = (ProfSegText *)(room + 1);
    text->length = (uint32_t)length;
    memcpy(text->bytes, bytes, length + 1);
    return text;
}

ProfRef prof_name_add_described(const char *name, const char *description)
{
    ProfRef described = prof_name_intern(description);
    ProfSegText *text = described ? store(name) : NULL;
    if (!text)
        return 0;
    text->description = described;
    return prof_ref_of(text);
}

ProfRef prof_name_intern(const char *name)
{
    return prof_name_intern_hashed(name, prof_hash_text(name));
}

ProfRef prof_name_intern_hashed(const char *name, uint32_t hash)
{
    ProfRef *link, found = search(name, hash, &link);
    if (found)
        return found;

    ProfSegText *text = store(name);
    if (!text)
        return 0;
    text->hash = hash;
    while (!found) {
        ProfRef none = 0;
        if (prof_swap_if(*link, none, prof_ref_of(text)))
            return prof_ref_of(text);
        found = search(name, hash, &link);
    }
    return found;
}
