/* Names as UTF-8, against GLib's idea of it; and prof_query's paths. */
#include "fuzz/fuzz.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/text/safe-text.h"

static void try_name(const char *name)
{
    size_t size = 4 * strlen(name) + 1;
    g_autofree char *valid = g_malloc(size), *cut = g_malloc(size / 8 + 1);
    prof_text_copy_valid(valid, size, name, strlen(name));
    g_assert_true(g_utf8_validate(valid, -1, NULL));
    g_assert_true(g_utf8_validate(name, -1, NULL) == g_str_equal(name, valid));
    prof_text_copy_valid(cut, size / 8 + 1, name, strlen(name));
    g_assert_true(g_utf8_validate(cut, -1, NULL) && g_str_has_prefix(valid, cut));

    g_autofree char *printable = NULL;
    FILE *out = open_memstream(&printable, &size);
    prof_text_write_printable(out, name);
    fclose(out);
    g_assert_true(g_utf8_validate(printable, -1, NULL));
    for (const char *c = printable; *c; c = g_utf8_next_char(c))
        g_assert_false(g_unichar_iscntrl(g_utf8_get_char(c)));
}

static char *dup_written(const ProfParsedPath *path)
{
    ProfTree *tree = prof_tree_new(NULL);
    ProfNode *node = prof_tree_append(tree, tree->top, PROF_KIND_THREAD, "thread");
    for (size_t i = 0; i < path->count; i++)
        node = prof_tree_append(tree, node, PROF_KIND_ZONE, path->names[i]);
    char *text = prof_node_dup_path(node);
    prof_tree_unref(tree);
    return text;
}

/* What is written reads back the same. No recorded name is empty, so the last one cannot be. */
static void try_path(const char *text)
{
    ProfParsedPath first = {0}, second = {0};
    if (prof_parsed_path_parse(&first, text) == 0 && *first.names[first.count - 1]) {
        g_autofree char *written = dup_written(&first);
        g_assert_cmpint(prof_parsed_path_parse(&second, written), ==, 0);
        g_assert_cmpuint(second.count, ==, first.count);
        for (size_t i = 0; i < first.count; i++)
            g_assert_cmpstr(second.names[i], ==, first.names[i]);
    }
    prof_parsed_path_clear(&first);
    prof_parsed_path_clear(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = take_text(&(Input){data, size});
    try_name(text);
    try_path(text);
    return 0;
}
