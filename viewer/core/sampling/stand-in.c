#include "core/sampling/stand-in.h"

#include "core/sampling/proc-files.h"
#include "segment/folder.h"
#include "segment/launcher.h"
#include "segment/rank.h"

#include <fcntl.h>
#include <glib/gstdio.h>

struct ProfStandIn {
    ProfSegHeader header;
    gboolean is_written;
    int fd; /* its lock says that the run is alive */
};

static uint64_t by_clock(clockid_t clock, uint64_t raw)
{
    return prof_read_clock(clock) - (prof_record_now() - raw);
}

/* The kernel cuts a name to 15 bytes. The command line has it whole, until the next exec. */
static void describe_command(ProfSegHeader *header, const char *name)
{
    gsize length = 0;
    g_autofree char *words = prof_proc_dup_text(header->pid, header->pid, "cmdline", &length);
    gboolean is_same = length > 0 && g_str_has_prefix(basename(words), name);
    g_strlcpy(header->program, is_same ? basename(words) : name, sizeof header->program);
    for (gsize i = 0; i + 1 < length; i++)
        words[i] = (char)(words[i] ? words[i] : ' ');
    g_strlcpy(header->command, length > 0 && strstr(words, name) ? words : name,
              sizeof header->command);
}

static const char *get_variable(const char *name, void *environment)
{
    const char *value = g_environ_getenv(environment, name);
    return value && *value ? value : NULL;
}

/* A process that has ended shows no variables, but will have had its launcher's. */
static int32_t find_rank(int pid)
{
    gsize length = 0;
    g_autofree char *text = prof_proc_dup_text(pid, pid, "environ", &length);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (gsize i = 0; i < length; i += strlen(text + i) + 1)
        g_strv_builder_add(builder, text + i);
    g_auto(GStrv) environment = length > 0 ? g_strv_builder_end(builder) : g_get_environ();
    return prof_rank_find(get_variable, environment);
}

ProfStandIn *prof_stand_in_new(int pid, const char *name, uint64_t started)
{
    ProfStandIn *self = g_new(ProfStandIn, 1);
    *self = (ProfStandIn){.header = {.magic = PROF_SEG_MAGIC,
                                     .version = PROF_SEG_VERSION,
                                     .header_size = sizeof(ProfSegHeader),
                                     .track_size = sizeof(ProfSegTrack),
                                     .node_size = sizeof(ProfSegNode),
                                     .slot_size = sizeof(ProfSegSlot),
                                     .capacity = sizeof(ProfSegHeader),
                                     .file_size = sizeof(ProfSegHeader),
                                     .pid = pid,
                                     .rank = find_rank(pid),
                                     .tick_source = PROF_TICKS_MONOTONIC,
                                     .tick_rate = UINT64_C(1) << PROF_RATE_SHIFT,
                                     .fixed_rate = UINT64_C(1) << PROF_RATE_SHIFT,
                                     .start_unix_ns = by_clock(CLOCK_REALTIME, started),
                                     .start_ticks = by_clock(CLOCK_MONOTONIC, started)},
                          .fd = -1};
    for (size_t i = 0; i < sizeof self->header.run_id; i++)
        self->header.run_id[i] = (uint8_t)g_random_int();
    g_strlcpy(self->header.host, g_get_host_name(), sizeof self->header.host);
    describe_command(&self->header, name);
    return self;
}

void prof_stand_in_free(ProfStandIn *self)
{
    if (self->fd >= 0)
        close(self->fd);
    g_free(self);
}

ProfRunId prof_stand_in_get_id(const ProfStandIn *self)
{
    return prof_run_id_of(&(ProfSegmentView){.base = (const char *)&self->header});
}

static gboolean write_header(const ProfStandIn *self)
{
    return pwrite(self->fd, &self->header, sizeof self->header, 0) == sizeof self->header;
}

void prof_stand_in_write(ProfStandIn *self, const char *folder, uint64_t ended)
{
    self->header.exit_ticks = ended ? by_clock(CLOCK_MONOTONIC, ended) : 0;
    if (self->is_written) {
        write_header(self);
        return;
    }
    self->is_written = TRUE;
    g_autofree char *stem = g_strdup_printf("%s/%d-%08x", folder, self->header.pid, g_random_int());
    g_autofree char *path = g_strconcat(stem, PROF_KEPT_SUFFIX, NULL);
    g_autofree char *draft = g_strconcat(path, PROF_UNPUBLISHED_SUFFIX, NULL);
    g_autofree char *mark = g_strconcat(stem, PROF_UNRECORDED_SUFFIX, NULL);
    self->fd = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    fcntl(self->fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
    g_rename(draft, write_header(self) ? path : mark);
}
