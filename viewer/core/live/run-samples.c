#include "core/live/run-samples.h"

#include "core/live/shared-file.h"
#include "snapshot/read/samples-view.h"

#include <glib/gstdio.h>

#define MAX_FILE_BYTES (32 << 20)

/* A launcher removes its copies as it ends, when a viewer has yet to read the run once more. */
#define MAX_LOADED 64

typedef struct {
    ProfRunId id;    /* first, so that it serves as its own key */
    GBytes *samples; /* (nullable) */
    guint versions;
    gboolean is_pending;
    GStatBuf file; /* if it was loaded from one */
} Entry;

static GMutex lock;
static GHashTable *entries;
static GQueue loaded = G_QUEUE_INIT;

static guint hash_id(gconstpointer id)
{
    guint hash;
    memcpy(&hash, id, sizeof hash);
    return hash;
}

static gboolean are_same_id(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(ProfRunId)) == 0;
}

static void entry_free(gpointer data)
{
    g_queue_remove(&loaded, data);
    g_bytes_unref(((Entry *)data)->samples);
    g_free(data);
}

/* These two need the lock. */

static Entry *find(ProfRunId id)
{
    return entries ? g_hash_table_lookup(entries, &id) : NULL;
}

static Entry *obtain(ProfRunId id)
{
    if (!entries)
        entries = g_hash_table_new_full(hash_id, are_same_id, entry_free, NULL);
    Entry *entry = find(id);
    if (!entry)
        g_hash_table_add(entries, entry = g_memdup2(&(Entry){.id = id}, sizeof *entry));
    return entry;
}

void prof_run_samples_publish(ProfRunId id, GBytes *samples, gboolean is_final)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    Entry *entry = obtain(id);
    g_queue_remove(&loaded, entry);
    g_bytes_unref(entry->samples);
    *entry = (Entry){id, samples ? g_bytes_ref(samples) : NULL, entry->versions + 1,
                     .is_pending = !is_final};
}

void prof_run_samples_forget(ProfRunId id)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (entries)
        g_hash_table_remove(entries, &id);
}

gboolean prof_run_samples_are_pending(ProfRunId id)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    const Entry *entry = find(id);
    return entry && entry->is_pending;
}

guint prof_run_samples_count_versions(ProfRunId id)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    const Entry *entry = find(id);
    return entry ? entry->versions : 0;
}

char *prof_run_samples_dup_path(ProfRunId id, const char *folder)
{
    GString *path = g_string_append_c(g_string_new(folder), '/');
    for (size_t i = 0; i < sizeof id.bytes; i++)
        g_string_append_printf(path, "%02x", id.bytes[i]);
    return g_string_free(g_string_append(path, PROF_SAMPLES_SUFFIX), FALSE);
}

static char *dup_folder(const ProfSegmentView *view)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", view->fd);
    g_autofree char *path = view->file
                                ? g_strdup(prof_shared_file_get_path(prof_shared_file_of(view)))
                                : g_file_read_link(link, NULL);
    return path ? g_path_get_dirname(path) : NULL;
}

/* Needs the lock. Each copy is a new file. */
static void load_if_new(const ProfSegmentView *view)
{
    ProfRunId id = prof_run_id_of(view);
    g_autofree char *folder = dup_folder(view);
    g_autofree char *path = folder ? prof_run_samples_dup_path(id, folder) : NULL;
    GStatBuf file;
    if (!path || g_stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        file.st_size > MAX_FILE_BYTES)
        return;
    Entry *entry = obtain(id);
    char *bytes;
    gsize size;
    if ((entry->file.st_ino != file.st_ino ||
         entry->file.st_mtim.tv_nsec != file.st_mtim.tv_nsec) &&
        g_file_get_contents(path, &bytes, &size, NULL)) {
        g_bytes_unref(entry->samples);
        *entry = (Entry){id, g_bytes_new_take(bytes, size), .file = file};
    }
    g_queue_remove(&loaded, entry);
    g_queue_push_tail(&loaded, entry);
    if (loaded.length > MAX_LOADED)
        g_hash_table_remove(entries, loaded.head->data);
}

static void release(void *samples)
{
    g_bytes_unref(samples);
}

static ProfSampleBytes find_samples(const ProfSegmentView *view)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    const Entry *entry = find(prof_run_id_of(view));
    if (!entry || entry->versions == 0)
        load_if_new(view);
    entry = find(prof_run_id_of(view));
    if (!entry || !entry->samples)
        return (ProfSampleBytes){0};
    return (ProfSampleBytes){g_bytes_get_data(entry->samples, NULL),
                             g_bytes_get_size(entry->samples), release,
                             g_bytes_ref(entry->samples)};
}

void prof_run_samples_install(void)
{
    prof_set_samples_finder(find_samples);
}
