#include "record/descriptions.h"

#include "base/atomics.h"
#include "prof.h"
#include "record/losses.h"
#include "record/names.h"
#include "record/run.h"

#include <string.h>
#include <sys/mman.h>

typedef struct Described {
    const ProfSegText *name;
    struct Described *next;
} Described;

static Described *described;

/* Each name and its description in turn, with their NULs. */
static char *inherited;
static size_t inherited_size;

static bool describe(ProfRef name, const char *text)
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

void prof_describe(const char *name, const char *text)
{
    if (!prof_run_start())
        return;
    int saved_errno = errno;
    ProfRef ref = prof_name_accept(name);
    char cut[PROF_MAX_NAME + 1] = "";
    if (text && text[strlen(memcpy(cut, text, prof_text_cut(text, PROF_MAX_NAME)))])
        prof_count_loss(PROF_LOSS_LONG_TEXT, ref);
    if (!prof_name_is_too_long(name) && !describe(ref, cut))
        prof_count_loss(PROF_LOSS_MEMORY, 0);
    errno = saved_errno;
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
        describe(prof_name_intern(name), text);
        name = text + strlen(text) + 1;
    }
    munmap(inherited, inherited_size);
    inherited = NULL;
}
