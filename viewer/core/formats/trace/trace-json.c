#include "core/formats/trace/trace-json.h"

#include "core/base/json-writer.h"
#include "snapshot/output/wording.h"

#define BUFFER_BYTES 65536
#define FIRST_SYNTHETIC_PID (1 << 22) /* above any real pid */

void prof_trace_json_init(ProfTraceJson *json, FILE *out)
{
    *json = (ProfTraceJson){.out = out,
                            .text = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":["),
                            .separator = "\n",
                            .pids = g_array_new(FALSE, FALSE, sizeof(int)),
                            .used_pids = g_hash_table_new(NULL, NULL),
                            .names = g_ptr_array_new_with_free_func(g_free),
                            .quoted = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

static void flush(ProfTraceJson *json)
{
    fwrite(json->text->str, 1, json->text->len, json->out);
    g_string_truncate(json->text, 0);
}

void prof_trace_json_clear(ProfTraceJson *json)
{
    flush(json);
    g_string_free(json->text, TRUE);
    g_array_unref(json->pids);
    g_hash_table_unref(json->used_pids);
    g_ptr_array_unref(json->names);
    g_hash_table_unref(json->quoted);
}

int prof_trace_json_pid(ProfTraceJson *json, const ProfHistorySlice *slice, guint run)
{
    for (guint next = json->pids->len; next <= run; next++) {
        int pid =
            next < slice->runs->len ? g_array_index(slice->runs, ProfHistoryRun, next).pid : 0;
        if (pid <= 0 || pid >= FIRST_SYNTHETIC_PID ||
            !g_hash_table_add(json->used_pids, GINT_TO_POINTER(pid)))
            pid = FIRST_SYNTHETIC_PID + (int)next;
        g_array_append_val(json->pids, pid);
    }
    return g_array_index(json->pids, int, run);
}

/* By hand, since printf takes most of the time of a long trace. */
static void append_digits(GString *text, const char *key, uint64_t number, int decimals)
{
    char digits[24], *first = digits + sizeof digits;
    for (int place = 0; number > 0 || place <= decimals; place++, number /= 10) {
        if (place == decimals && decimals > 0)
            *--first = '.';
        *--first = (char)('0' + number % 10);
    }
    g_string_append_len(g_string_append(text, key), first, digits + sizeof digits - first);
}

void prof_trace_json_number(ProfTraceJson *json, const char *key, uint64_t number)
{
    append_digits(json->text, key, number, 0);
}

void prof_trace_json_time(ProfTraceJson *json, const char *key, int64_t ns)
{
    append_digits(json->text, key, (uint64_t)MAX(ns, 0), 3);
}

void prof_trace_json_begin(ProfTraceJson *json, char phase, ProfTraceTrack track, ProfTimestamp at)
{
    g_string_append(json->text, json->separator);
    g_string_append(json->text, "{\"ph\":\"");
    g_string_append_c(json->text, phase);
    json->separator = ",\n";
    prof_trace_json_number(json, "\",\"pid\":", (uint64_t)track.pid);
    prof_trace_json_number(json, ",\"tid\":", (uint64_t)track.tid);
    prof_trace_json_time(json, ",\"ts\":", at - json->origin);
}

void prof_trace_json_name(ProfTraceJson *json, const ProfSeries *series)
{
    if (series->number >= json->names->len)
        g_ptr_array_set_size(json->names, (int)series->number + 1);
    char **name = (char **)&json->names->pdata[series->number];
    if (!*name) {
        g_autofree char *quoted = prof_json_dup_quoted(series->name);
        *name =
            g_strdup_printf(",\"cat\":\"%s\",\"name\":%s", prof_kind_name(series->kind), quoted);
    }
    g_string_append(json->text, *name);
}

void prof_trace_json_text(ProfTraceJson *json, const char *key, const char *text)
{
    g_autofree char *quoted = prof_json_dup_quoted(text);
    g_string_append(json->text, key);
    g_string_append(json->text, quoted);
}

void prof_trace_json_lasting_text(ProfTraceJson *json, const char *key, const char *text)
{
    char *quoted = g_hash_table_lookup(json->quoted, text);
    if (!quoted)
        g_hash_table_insert(json->quoted, (gpointer)text, quoted = prof_json_dup_quoted(text));
    g_string_append(json->text, key);
    g_string_append(json->text, quoted);
}

void prof_trace_json_end(ProfTraceJson *json, const char *closing)
{
    if (g_string_append(json->text, closing)->len >= BUFFER_BYTES)
        flush(json);
}
