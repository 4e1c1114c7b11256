#include "core/base/json-writer.h"

#include "core/base/display-format.h"
#include "core/base/out-of-memory.h"

#include <math.h>

static void print(void *out, const char *text, size_t length)
{
    fwrite(text, 1, length, out);
}

ProfJson *prof_json_new(FILE *out, gboolean is_indented)
{
    ProfJson *json = prof_abort_if_null(yajl_gen_alloc(NULL));
    yajl_gen_config(json, yajl_gen_beautify, is_indented);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_config(json, yajl_gen_print_callback, print, out);
    return json;
}

/* `text` is (nullable). */
static ProfJson *put_string(ProfJson *json, const char *text)
{
    if (text)
        yajl_gen_string(json, (const unsigned char *)text, strlen(text));
    return json;
}

void prof_json_begin_object(ProfJson *json, const char *key)
{
    yajl_gen_map_open(put_string(json, key));
}

void prof_json_begin_array(ProfJson *json, const char *key)
{
    yajl_gen_array_open(put_string(json, key));
}

void prof_json_text(ProfJson *json, const char *key, const char *text)
{
    g_autofree char *printable = text ? prof_dup_printable(text) : NULL;
    put_string(put_string(json, key), printable);
    if (!text)
        yajl_gen_null(json);
}

void prof_json_number(ProfJson *json, const char *key, double number)
{
    /* yajl_gen_double() would write the locale's decimal mark. */
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (isfinite(number))
        yajl_gen_number(put_string(json, key), text,
                        strlen(g_ascii_dtostr(text, sizeof text, number)));
    else
        yajl_gen_null(put_string(json, key));
}

void prof_json_count(ProfJson *json, const char *key, uint64_t count)
{
    yajl_gen_integer(put_string(json, key), (long long)MIN(count, G_MAXINT64));
}

void prof_json_boolean(ProfJson *json, const char *key, gboolean value)
{
    yajl_gen_bool(put_string(json, key), value);
}

char *prof_json_dup_quoted(const char *text)
{
    g_autoptr(ProfJson) json = prof_abort_if_null(yajl_gen_alloc(NULL));
    prof_json_text(json, NULL, text);
    const unsigned char *quoted;
    size_t length;
    yajl_gen_get_buf(json, &quoted, &length);
    return g_strndup((const char *)quoted, length);
}
