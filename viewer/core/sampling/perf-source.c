#include "core/sampling/perf-source.h"

#include "core/sampling/perf-records.h"
#include "core/sampling/proc-files.h"

#include <glib/gi18n.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

/* A user may lock only so much, so each processor's buffer is halved until they all fit. */
#define MAX_BUFFER_BYTES (4 << 20)
#define MIN_BUFFER_BYTES (128 << 10)

/* A sample takes all the room that is asked for its stack, however little that is used. */
#define MAX_STACK_BYTES 32768
#define MIN_SAMPLES_IN_BUFFER 32

/* A record is written a moment after its time. */
#define WRITING_NS 1000000

typedef struct {
    int fd;
    struct perf_event_mmap_page *page; /* (nullable) the records follow it */
} Buffer;

typedef struct {
    ProfRecordSource source;
    int pid; /* 0 for a launch */
    size_t buffer_bytes;
    GArray *fds;     /* (element-type int) */
    GArray *buffers; /* by processor */
    GPtrArray *first_records;
    uint64_t whole[(UINT16_MAX + 1) / sizeof(uint64_t)]; /* for a record that wraps around */
} PerfSource;

static size_t mapped_size(const PerfSource *self)
{
    return self->buffer_bytes + (size_t)sysconf(_SC_PAGESIZE);
}

static void close_events(PerfSource *self)
{
    for (guint i = 0; i < self->buffers->len; i++) {
        Buffer *buffer = &g_array_index(self->buffers, Buffer, i);
        if (buffer->page)
            munmap(buffer->page, mapped_size(self));
        buffer->page = NULL;
    }
    for (guint i = 0; i < self->fds->len; i++)
        close(g_array_index(self->fds, int, i));
    g_array_set_size(self->fds, 0);
}

/* An event that is inherited must be on one processor. Returns 0 or errno; ENOBUFS if only the
 * buffer was refused. */
static int open_event(PerfSource *self, struct perf_event_attr *event, int tid, guint processor)
{
    int fd = (int)syscall(SYS_perf_event_open, event, tid, processor, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return errno == ENODEV || errno == ESRCH ? 0 : errno; /* offline, or ended */
    g_array_append_val(self->fds, fd);
    Buffer *buffer = &g_array_index(self->buffers, Buffer, processor);
    if (buffer->page)
        return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, buffer->fd) == 0 ? 0 : errno;
    void *page = mmap(NULL, mapped_size(self), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (page == MAP_FAILED)
        return ENOBUFS;
    *buffer = (Buffer){fd, page};
    return 0;
}

static int open_events(PerfSource *self, const GArray *threads, gboolean has_kernel)
{
    struct perf_event_attr event = prof_perf_describe_event(
        (uint32_t)MIN(MAX_STACK_BYTES, self->buffer_bytes / MIN_SAMPLES_IN_BUFFER));
    event.exclude_kernel = !has_kernel;
    event.enable_on_exec = self->pid == 0;
    int error = 0;
    for (guint i = 0; !error && i < threads->len * self->buffers->len; i++)
        error = open_event(self, &event, g_array_index(threads, int, i / self->buffers->len),
                           i % self->buffers->len);
    error = !error && self->fds->len == 0 ? ESRCH : error;
    if (error)
        close_events(self);
    return error;
}

static int open_largest(PerfSource *self, const GArray *threads, gboolean has_kernel)
{
    int error;
    for (self->buffer_bytes = MAX_BUFFER_BYTES;
         (error = open_events(self, threads, has_kernel)) == ENOBUFS &&
         self->buffer_bytes > MIN_BUFFER_BYTES;)
        self->buffer_bytes /= 2;
    return error;
}

static void drain_buffer(PerfSource *self, struct perf_event_mmap_page *page, GPtrArray *records)
{
    const char *data = (const char *)page + sysconf(_SC_PAGESIZE);
    uint64_t head = prof_acquire(page->data_head);
    for (uint64_t tail = page->data_tail; tail < head;) {
        size_t at = tail % self->buffer_bytes, rest = self->buffer_bytes - at;
        const struct perf_event_header *header = (const void *)(data + at);
        if (header->size > rest) {
            memcpy(mempcpy(self->whole, header, rest), data, header->size - rest);
            header = (const void *)self->whole;
        }
        prof_perf_decode(header, records);
        tail += header->size;
    }
    prof_publish(page->data_tail, head);
}

static uint64_t drain(ProfRecordSource *source, GPtrArray *records, gboolean is_final G_GNUC_UNUSED)
{
    PerfSource *self = (PerfSource *)source;
    uint64_t now = prof_record_now();
    if (self->first_records)
        g_ptr_array_extend_and_steal(records, g_steal_pointer(&self->first_records));
    for (guint i = 0; i < self->buffers->len; i++)
        if (g_array_index(self->buffers, Buffer, i).page)
            drain_buffer(self, g_array_index(self->buffers, Buffer, i).page, records);
    return now - WRITING_NS;
}

static void source_free(ProfRecordSource *source)
{
    PerfSource *self = (PerfSource *)source;
    close_events(self);
    g_array_unref(self->fds);
    g_array_unref(self->buffers);
    g_clear_pointer(&self->first_records, g_ptr_array_unref);
    g_free(self);
}

static void explain(int reason, GError **error)
{
    g_autofree char *level = NULL;
    g_file_get_contents("/proc/sys/kernel/perf_event_paranoid", &level, NULL, NULL);
    GIOErrorEnum code = g_io_error_from_errno(reason);
    if (reason == EACCES && level && g_ascii_strtoll(level, NULL, 10) > 2)
        g_set_error(error, G_IO_ERROR, code,
                    _("kernel.perf_event_paranoid is %s, and must be 2 or less"),
                    g_strstrip(level));
    else if (reason == ENOBUFS)
        g_set_error_literal(error, G_IO_ERROR, code,
                            _("too little memory may be locked; raise ulimit -l"));
    else
        g_set_error(error, G_IO_ERROR, code, "perf_event_open: %s", g_strerror(reason));
}

static PerfSource *source_new(int pid, const GArray *threads, GError **error)
{
    PerfSource *self = g_new0(PerfSource, 1);
    self->source = (ProfRecordSource){PROF_SAMPLED_BY_PERF, pid != 0, drain, source_free};
    self->pid = pid;
    self->fds = g_array_new(FALSE, FALSE, sizeof(int));
    self->buffers = g_array_new(FALSE, TRUE, sizeof(Buffer));
    g_array_set_size(self->buffers, (guint)sysconf(_SC_NPROCESSORS_CONF));
    int reason = open_largest(self, threads, TRUE);
    if (reason == EACCES || reason == EPERM)
        reason = open_largest(self, threads, FALSE);
    if (!reason)
        return self;
    explain(reason, error);
    source_free(&self->source);
    return NULL;
}

ProfRecordSource *prof_perf_source_new_for_launch(GError **error)
{
    g_autoptr(GArray) threads = g_array_new(FALSE, TRUE, sizeof(int));
    g_array_set_size(threads, 1); /* 0 is the calling thread */
    PerfSource *self = source_new(0, threads, error);
    return self ? &self->source : NULL;
}

/* The records that the kernel would have written, had it been asked from the start. */
static void describe_process(int pid, const GArray *threads, uint64_t time, GPtrArray *records)
{
    ProfRecord fields = {PROF_RECORD_START, pid, pid, .time = time};
    g_autofree char *program = prof_proc_dup_name(pid, pid);
    prof_records_add_text(records, fields, program ? program : "");
    g_autofree char *map = prof_proc_dup_text(pid, pid, "maps", NULL);
    prof_proc_add_mappings(records, fields, map ? map : "");
    for (guint i = 0; i < threads->len; i++) {
        fields.tid = g_array_index(threads, int, i);
        g_autofree char *name = prof_proc_dup_name(pid, fields.tid);
        if (!name || !prof_proc_read_state(pid, fields.tid, &fields.state))
            continue;
        fields.type = PROF_RECORD_NAME;
        prof_records_add_text(records, fields, name);
        fields.type = PROF_RECORD_SWITCH;
        prof_records_add(records, fields, 0);
    }
}

ProfRecordSource *prof_perf_source_new_for_process(int pid, GError **error)
{
    g_autoptr(GArray) threads = prof_proc_list_threads(pid);
    PerfSource *self = source_new(pid, threads, error);
    if (!self)
        return NULL;
    uint64_t now = prof_record_now();
    for (guint i = 0; i < self->fds->len; i++)
        ioctl(g_array_index(self->fds, int, i), PERF_EVENT_IOC_ENABLE, 0);
    self->first_records = g_ptr_array_new_with_free_func(prof_record_free);
    describe_process(pid, threads, now, self->first_records);
    return &self->source;
}
