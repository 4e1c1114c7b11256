/* Writes JSON. A `key` is NULL for the outermost value, and in an array. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

typedef struct yajl_gen_t ProfJson;

ProfJson *prof_json_new(FILE *out, gboolean is_indented);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfJson, yajl_gen_free)

/* yajl_gen_map_close() and yajl_gen_array_close() end these. */
void prof_json_begin_object(ProfJson *json, const char *key);
void prof_json_begin_array(ProfJson *json, const char *key);

/* A user's text, with control characters spelled out; null for NULL. */
void prof_json_text(ProfJson *json, const char *key, const char *text);

/* Null for NaN and infinities. */
void prof_json_number(ProfJson *json, const char *key, double number);
void prof_json_count(ProfJson *json, const char *key, uint64_t count);
void prof_json_boolean(ProfJson *json, const char *key, gboolean value);

/* Returns a user's text as a JSON string. */
char *prof_json_dup_quoted(const char *text);
