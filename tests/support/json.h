/* Reads the JSON that prof-cli writes. Each function fails the test if the JSON is otherwise. */
#pragma once

#include <glib.h>
#include <yajl/yajl_tree.h>

typedef struct yajl_val_s Json;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Json, yajl_tree_free)

static inline Json *json_parse(const char *text)
{
    Json *json = yajl_tree_parse(text, NULL, 0);
    g_assert_nonnull(json);
    return json;
}

static inline Json *json_member(Json *object, const char *key, yajl_type type)
{
    Json *member = yajl_tree_get(object, (const char *[]){key, NULL}, type);
    g_assert_nonnull(member);
    return member;
}

static inline const char *json_text(Json *object, const char *key)
{
    return json_member(object, key, yajl_t_string)->u.string;
}

static inline double json_number(Json *object, const char *key)
{
    return json_member(object, key, yajl_t_number)->u.number.d;
}

static inline size_t json_length(Json *array)
{
    g_assert_true(YAJL_IS_ARRAY(array));
    return array->u.array.len;
}

static inline Json *json_element(Json *array, size_t index)
{
    g_assert_cmpuint(index, <, json_length(array));
    return array->u.array.values[index];
}
