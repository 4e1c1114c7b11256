#include "core/launch/ended-runs.h"

#include "base/quiet-write.h"
#include "core/base/descriptors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/export.h"
#include "segment/launcher.h"
#include "snapshot/read/read-segment.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>

/* A file is packed again whenever it gains runs, and is read whole for any one of them. */
#define RUNS_PER_FILE 128
#define PATHS_PER_FILE 20000

/* What the copies leave free for segments, or half of a smaller file system. */
#define ROOM_TO_LEAVE ((uint64_t)256 << 20)

typedef struct {
    char *bytes;
    size_t length;
    gboolean is_copied;
    int fd; /* of a copy in memory, or -1 */
} File;

struct ProfEndedRuns {
    GArray *files;         /* (element-type File) */
    ProfSnapshot *growing; /* (nullable) the runs of the last file, until that is full */
    guint growing_count;
    gboolean needs_packing;
};

static void file_clear(gpointer data)
{
    File *file = data;
    free(file->bytes);
    if (file->fd >= 0)
        close(file->fd);
}

ProfEndedRuns *prof_ended_runs_new(void)
{
    ProfEndedRuns *self = g_new0(ProfEndedRuns, 1);
    self->files = g_array_new(FALSE, FALSE, sizeof(File));
    g_array_set_clear_func(self->files, file_clear);
    return self;
}

void prof_ended_runs_free(ProfEndedRuns *self)
{
    prof_snapshot_free(self->growing);
    g_array_unref(self->files);
    g_free(self);
}

static void pack_last_file(ProfEndedRuns *self)
{
    if (!self->needs_packing)
        return;
    self->needs_packing = FALSE;
    File *file = &g_array_index(self->files, File, self->files->len - 1);
    file_clear(file);
    *file = (File){.fd = -1};
    g_autoptr(ProfHistory) no_events = prof_history_new();
    FILE *out = prof_abort_if_null(open_memstream(&file->bytes, &file->length));
    prof_abort_if_error(
        prof_format_by_name("prof", NULL)
            ->write(out, &(ProfExport){.snapshot = self->growing, .history = no_events}));
    prof_abort_if_false(!(ferror(out) | fclose(out)));
}

/* Returns (transfer none) the snapshot that the next run goes in. */
static ProfSnapshot *make_room_for_run(ProfEndedRuns *self)
{
    if (self->growing && (self->growing_count == RUNS_PER_FILE ||
                          self->growing->tracks->node_count >= PATHS_PER_FILE)) {
        pack_last_file(self);
        g_clear_pointer(&self->growing, prof_snapshot_free);
    }
    if (!self->growing) {
        self->growing = prof_abort_if_null(prof_snapshot_new());
        self->growing_count = 0;
        g_array_append_vals(self->files, &(File){.fd = -1}, 1);
    }
    self->growing_count++;
    self->needs_packing = TRUE;
    return self->growing;
}

void prof_ended_runs_add(ProfEndedRuns *self, ProfSegmentView *view)
{
    prof_abort_if_error(prof_snapshot_add_segment(make_room_for_run(self), view));
}

void prof_ended_runs_add_missing(ProfEndedRuns *self, int pid, guint count)
{
    ProfRun *run = prof_abort_if_null(calloc(1, sizeof *run));
    *run = (ProfRun){.pid = pid,
                     .rank = -1,
                     .state = PROF_RUN_EXITED,
                     .lacks_state = true,
                     .lacks_elapsed = true};
    g_autofree char *id = g_uuid_string_random();
    g_strlcpy(run->id, id, sizeof run->id);
    g_strlcpy(run->host, g_get_host_name(), sizeof run->host);
    prof_abort_if_false(prof_run_add_loss(run, PROF_LOSS_NO_SEGMENT, NULL, count));
    ProfRun **link = &make_room_for_run(self)->runs;
    while (*link)
        link = &(*link)->next;
    *link = run;
}

static char *dup_path_of_copy(const ProfLaunchFolder *folder, guint number)
{
    return g_strdup_printf("%s/" PROF_ENDED_RUNS_PREFIX "%u.prof", folder->path, number + 1);
}

static gboolean write_copy(const File *file, const char *path)
{
    g_autofree char *unfinished = g_strconcat(path, ".new", NULL);
    int fd = open(unfinished, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return FALSE;
    gboolean is_written = prof_write_quietly(fd, file->bytes, file->length) == 0;
    is_written = close(fd) == 0 && is_written && g_rename(unfinished, path) == 0;
    if (!is_written)
        g_unlink(unfinished);
    return is_written;
}

static gboolean has_room_to_spare(const ProfLaunchFolder *folder, const File *file)
{
    uint64_t total, room = prof_launch_folder_measure_room(folder, &total);
    return room > file->length + MIN(total / 2, ROOM_TO_LEAVE);
}

gboolean prof_ended_runs_copy_to(ProfEndedRuns *self, const ProfLaunchFolder *folder,
                                 gboolean leaves_room)
{
    pack_last_file(self);
    gboolean has_all = TRUE, has_written = FALSE;
    for (guint i = 0; i < self->files->len; i++) {
        File *file = &g_array_index(self->files, File, i);
        g_autofree char *path = dup_path_of_copy(folder, i);
        if (file->is_copied && g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        file->is_copied =
            (!leaves_room || has_room_to_spare(folder, file)) && write_copy(file, path);
        has_written |= file->is_copied;
        has_all &= file->is_copied;
    }
    g_autofree char *mark =
        g_build_filename(folder->path, PROF_ENDED_RUNS_PREFIX "runs" PROF_UNRECORDED_SUFFIX, NULL);
    if (!has_all)
        mknod(mark, S_IFREG | 0600, 0);
    else if (has_written)
        g_unlink(mark);
    return has_all;
}

/* Returns (transfer full) (nullable) a path that nobody can delete. */
static char *put_in_memory(File *file, gboolean is_needed)
{
    file->fd = memfd_create("ended-runs", MFD_CLOEXEC);
    if ((is_needed || prof_descriptor_can_stay(file->fd)) &&
        prof_write_quietly(file->fd, file->bytes, file->length) == 0)
        return prof_descriptor_dup_path(file->fd);
    if (file->fd >= 0)
        close(file->fd);
    file->fd = -1;
    return NULL;
}

void prof_ended_runs_list_paths(ProfEndedRuns *self, const ProfLaunchFolder *folder,
                                GPtrArray *paths)
{
    prof_ended_runs_copy_to(self, folder, FALSE);
    for (guint i = 0; i < self->files->len; i++) {
        File *file = &g_array_index(self->files, File, i);
        char *path = put_in_memory(file, !file->is_copied);
        g_ptr_array_add(paths, path ? path : dup_path_of_copy(folder, i));
    }
}
