/* What the viewer reads around a launch: the typed command, its output, and the texts of variants
 * and locations. */
#include "core/code/editor.h"
#include "core/code/location.h"
#include "core/launch/command-line.h"
#include "core/launch/output-log.h"
#include "core/view/variant-text.h"
#include "fuzz/fuzz.h"

/* A recent command is offered as text, which must mean the same words again. */
static void try_command(const char *arguments)
{
    g_autoptr(ProfCommandLine) typed = prof_command_line_parse("app", arguments, "/", FALSE, NULL);
    if (!typed)
        return;
    g_autofree char *joined = prof_join_words((const char *const *)typed->arguments + 1);
    g_autoptr(ProfCommandLine) again = prof_command_line_parse("app", joined, "/", FALSE, NULL);
    g_assert_nonnull(again);
    g_assert_cmpstrv(again->arguments, typed->arguments);
}

static void try_location(const char *location)
{
    guint line;
    g_autofree char *file = prof_location_parse(location, &line);
    if (!file)
        return;
    g_autofree char *ending = prof_path_dup_ending(file), *path = g_strconcat("/", ending, NULL);
    g_assert_true(prof_path_has_ending(path, ending));
    g_auto(GStrv) words = prof_editor_command("edit {file}", path, line, NULL);
    g_assert_cmpstrv(words, ((const char *[]){"edit", path, NULL}));
}

static char *dup_plain(const char *bytes, size_t size, size_t cut)
{
    ProfOutputLog *log = prof_output_log_new();
    prof_output_log_append(log, bytes, cut);
    prof_output_log_append(log, bytes + cut, size - cut);
    g_auto(ProfOutputUpdate) news;
    prof_output_log_steal_update(log, &news);
    prof_output_log_unref(log);
    return g_strconcat(news.lines, news.last_line, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = take_text(&(Input){data, size});
    try_command(text);
    try_location(text);

    g_autofree char *whole = dup_plain((const char *)data, size, 0);
    g_autofree char *in_two = dup_plain((const char *)data, size, size / 2);
    g_assert_cmpstr(in_two, ==, whole);
    g_assert_true(g_utf8_validate(whole, -1, NULL) && !strpbrk(whole, "\033\r\a"));

    g_autofree char *field = prof_variant_dup_field(text, "local");
    g_autofree char *function = prof_variant_dup_function(text);
    g_assert_true(g_str_has_prefix(text, function) && !(field && strchr(field, ' ')));
    return 0;
}
