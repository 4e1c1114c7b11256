#include "record/store/paths.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "base/tsan.h"
#include "record/store/function-names.h"
#include "record/store/lock.h"
#include "record/store/names.h"

#include <sys/mman.h>

#define CHAINS 4096
#define SHARE_OF_SEGMENT 16

typedef struct {
    uint64_t name_key; /* the name in the run that last needed it */
    ProfPathId parent, next;
    uint32_t checksum, depth;
    char name[];
} Entry;

/* An entry's id is its offset. */
static char *table;
static uint32_t size, used;
static ProfPathId chains[CHAINS];

static Entry *entry_at(ProfPathId id)
{
    return (Entry *)(table + id);
}

static bool map_table(void)
{
    uint32_t wanted = prof_header()->capacity / SHARE_OF_SEGMENT;
    char *memory = mmap(NULL, wanted, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    prof_hide_from_tsan(memory, wanted);
    size = wanted;
    prof_publish(table, memory);
    return true;
}

/* Each step leaves the table whole, since another thread may fork at any of them. */
static ProfPathId add(ProfPathId *chain, ProfPathId parent, const char *name, uint32_t checksum)
{
    ProfPathId id = used ? used : sizeof(Entry);
    size_t end = id + sizeof(Entry) + (strlen(name) / _Alignof(Entry) + 1) * _Alignof(Entry);
    if ((!table && !map_table()) || end > size)
        return 0;
    Entry *entry = entry_at(id);
    *entry = (Entry){.parent = parent,
                     .next = *chain,
                     .checksum = checksum,
                     .depth = parent == PROF_ROOT_PATH ? 1 : entry_at(parent)->depth + 1};
    memcpy(entry->name, name, strlen(name) + 1);
    prof_publish(used, (uint32_t)end);
    prof_publish(*chain, id);
    return id;
}

ProfPathId prof_paths_intern(ProfPathId parent, ProfRef name)
{
    const char *text = prof_name_text(name);
    uint32_t checksum = prof_hash_pair(parent, prof_hash_text(text)) | UINT32_C(1) << 31;
    ProfPathId *chain = &chains[checksum % CHAINS];
    prof_lock();
    ProfPathId id = *chain;
    while (id && (entry_at(id)->parent != parent || strcmp(entry_at(id)->name, text) != 0))
        id = entry_at(id)->next;
    id = id ? id : add(chain, parent, text, checksum);
    prof_unlock();
    return id;
}

ProfPath prof_paths_export(ProfPathId id)
{
    return id > PROF_ROOT_PATH ? (uint64_t)entry_at(id)->checksum << 32 | id : 0;
}

ProfPathId prof_paths_import(ProfPath path)
{
    ProfPathId id = (ProfPathId)path;
    if (path == 0)
        return PROF_ROOT_PATH;
    if (id == 0 || id % _Alignof(Entry) != 0 || id + sizeof(Entry) > prof_acquire(used))
        return 0;
    const Entry *entry = entry_at(id);
    /* The bytes of a name could pass for a checksum, but not for the depth beside it too. */
    bool is_entry =
        path >> 63 && entry->checksum == path >> 32 && entry->depth - 1 < PROF_MAX_DEPTH;
    return is_entry ? id : 0;
}

static ProfRef name_of(Entry *entry)
{
    uint64_t key = prof_acquire(entry->name_key);
    if (prof_name_key_is_current(key))
        return (ProfRef)key;
    ProfRef name = prof_name_intern_again(entry->name);
    if (name)
        prof_publish(entry->name_key, prof_name_key(name));
    return name;
}

unsigned prof_paths_get_names(ProfPathId id, ProfRef names[PROF_MAX_DEPTH])
{
    unsigned depth = id == PROF_ROOT_PATH ? 0 : entry_at(id)->depth;
    for (unsigned i = depth; i-- > 0; id = entry_at(id)->parent)
        names[i] = name_of(entry_at(id));
    return depth;
}
