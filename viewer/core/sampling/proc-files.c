#include "core/sampling/proc-files.h"

char *prof_proc_dup_text(int pid, int tid, const char *name, gsize *length)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/%s", pid, tid, name);
    char *text = NULL;
    g_file_get_contents(path, &text, length, NULL);
    return text;
}

char *prof_proc_dup_name(int pid, int tid)
{
    gsize length = 0;
    char *name = prof_proc_dup_text(pid, tid, "comm", &length);
    if (name && length > 0)
        name[length - 1] = '\0'; /* its line break */
    return name;
}

gboolean prof_proc_read_state(int pid, int tid, ProfThreadState *state)
{
    g_autofree char *status = prof_proc_dup_text(pid, tid, "stat", NULL);
    const char *name_end = status ? strrchr(status, ')') : NULL;
    if (!name_end || !name_end[1] || strchr("ZX", name_end[2]))
        return FALSE;
    *state = name_end[2] == 'R' ? PROF_THREAD_RUNNING : PROF_THREAD_BLOCKED;
    return TRUE;
}

GArray *prof_proc_list_threads(int pid)
{
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_array_append_vals(threads, &(int){(int)g_ascii_strtoll(name, NULL, 10)}, 1);
    return threads;
}

/* The first thread can end before the others. */
gboolean prof_proc_is_alive(int pid)
{
    ProfThreadState state;
    if (prof_proc_read_state(pid, pid, &state))
        return TRUE;
    g_autoptr(GArray) threads = prof_proc_list_threads(pid);
    return threads->len > 1;
}

static const char *skip_field(const char *text)
{
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

/* START-END PERMISSIONS POSITION DEVICE INODE PATH */
static void add_mapping(GPtrArray *records, ProfRecord fields, const char *line)
{
    const char *dash = strchr(line, '-'), *permissions = skip_field(line);
    if (!dash || strnlen(permissions, 3) < 3 || permissions[2] != 'x')
        return;
    const char *position = skip_field(permissions), *inode = skip_field(skip_field(position));
    fields.type = PROF_RECORD_MAPPING;
    fields.mapping =
        (ProfMapping){g_ascii_strtoull(line, NULL, 16), g_ascii_strtoull(dash + 1, NULL, 16),
                      g_ascii_strtoull(position, NULL, 16), g_ascii_strtoull(inode, NULL, 10)};
    prof_records_add_text(records, fields, skip_field(inode));
}

void prof_proc_add_mappings(GPtrArray *records, ProfRecord fields, const char *maps)
{
    g_auto(GStrv) lines = g_strsplit(maps, "\n", -1);
    for (GStrv line = lines; *line; line++)
        add_mapping(records, fields, *line);
}
