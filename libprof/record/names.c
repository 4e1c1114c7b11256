#include "record/names.h"

#include "record/losses.h"
#include "segment/atomics.h"
#include "segment/hash.h"

#include <string.h>

#define CHAINS 16384

static ProfRef chains[CHAINS];
static uint32_t run_number;

void prof_names_reset(void)
{
    if (run_number++ > 0)
        memset(chains, 0, sizeof chains);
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

size_t prof_text_cut(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    for (int i = 0; i < 3 && length > 0 && (text[length] & 0xC0) == 0x80; i++)
        length--;
    return length;
}

static ProfRef search(ProfRef ref, const char *name, uint32_t hash)
{
    while (ref) {
        const ProfSegText *text = prof_at(ref);
        if (text->hash == hash && strcmp(text->bytes, name) == 0)
            break;
        ref = text->hash_next;
    }
    return ref;
}

ProfRef prof_name_find(const char *name)
{
    uint32_t hash = prof_hash_text(name);
    return search(prof_acquire(chains[hash % CHAINS]), name, hash);
}

static ProfSegText *store(const char *bytes)
{
    size_t length = strlen(bytes);
    ProfSegText *text = prof_arena_alloc(sizeof *text + length + 1, _Alignof(ProfSegText));
    if (text) {
        text->length = (uint32_t)length;
        memcpy(text->bytes, bytes, length + 1);
    }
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
    uint32_t hash = prof_hash_text(name);
    ProfRef first = prof_acquire(chains[hash % CHAINS]);
    ProfRef found = search(first, name, hash);
    if (found)
        return found;

    ProfSegText *text = store(name);
    if (!text)
        return 0;
    text->hash = hash;
    while (!found) {
        text->hash_next = first;
        if (prof_swap_if(chains[hash % CHAINS], first, prof_ref_of(text)))
            return prof_ref_of(text);
        found = search(first, name, hash);
    }
    return found;
}

ProfRef prof_name_accept(const char *text)
{
    if (prof_name_is_too_long(text))
        prof_count_named_loss(PROF_LOSS_LONG_NAME, text);
    return prof_name_intern(prof_name_as_recorded(text));
}

uint64_t prof_name_key(ProfRef name)
{
    return (uint64_t)run_number << 32 | name;
}

bool prof_name_key_is_current(uint64_t key)
{
    return key >> 32 == run_number;
}
