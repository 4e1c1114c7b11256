#include "record/run/descriptions.h"

#include "base/atomics.h"
#include "record/store/names.h"

#include <string.h>
#include <sys/mman.h>

typedef struct Described {
    const ProfSegText *name;
    struct Described *next;
} Described;

static Described *described;

/* In a forked child, the parent's descriptions: each name and its text in turn, with their NULs. */
static char *inherited;
static size_t inherited_size;

bool prof_descriptions_set(ProfRef name, const char *text)
{
    ProfRef description = name ? prof_name_intern(text) : 0;
    if (!description)
        return false;
    ProfSegText *stored = prof_at(name);
    if (prof_exchange(stored->description, description))
        return true;

    Described *entry = prof_arena_alloc(sizeof *entry, _Alignof(Described));
    if (entry) {
        entry->name = stored;
        prof_push(described, entry);
    }
    return true;
}

void prof_descriptions_after_fork_in_child(void)
{
    /* The parent may be changing a description, so each is given room for the longest. */
    inherited_size = 1;
    for (const Described *each = described; each; each = each->next)
        inherited_size += each->name->length + PROF_MAX_NAME + 2;
    char *end = !described ? MAP_FAILED
                           : mmap(NULL, inherited_size, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (end == MAP_FAILED)
        return;
    inherited = end;
    for (const Described *each = described; each; each = each->next) {
        ProfRef description = prof_acquire(each->name->description);
        end = stpcpy(end, each->name->bytes) + 1;
        /* What the parent has added since the fork may lie past our part of its mapping. */
        end = stpcpy(end, description < prof_arena_used() ? prof_name_text(description) : "") + 1;
    }
}

void prof_descriptions_start(void)
{
    described = NULL;
    if (!inherited)
        return;
    for (const char *name = inherited; *name;) {
        const char *text = name + strlen(name) + 1;
        prof_descriptions_set(prof_name_intern(name), text);
        name = text + strlen(text) + 1;
    }
    munmap(inherited, inherited_size);
    inherited = NULL;
}
