#include "core/code/editor.h"

#include "core/base/input-errors.h"

#include <glib/gi18n.h>

GStrv prof_editor_command(const char *command, const char *path, guint line, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *number = g_strdup_printf("%u", line);
    gboolean has_file = FALSE;
    for (GStrv word = words; *word; word++) {
        gboolean is_file = strstr(*word, "{file}") != NULL;
        /* Such a word is a script, as after "sh -c", and a file's name could add commands to it. */
        if (is_file && (word == words || strpbrk(*word, " \t\n;|&<(`"))) {
            prof_set_invalid_data(error, _("In the editor’s command, {file} must be an argument of "
                                           "its own, and not part of a script"));
            return NULL;
        }
        g_autoptr(GString) filled = g_string_new(*word);
        g_string_replace(filled, "{line}", number, 0);
        g_string_replace(filled, "{file}", path, 0);
        g_strv_builder_add(builder, filled->str);
        has_file |= is_file;
    }
    if (!has_file)
        g_strv_builder_add(builder, path);
    return g_strv_builder_end(builder);
}

char *prof_editor_dup_known_command(const char *program)
{
    static const struct {
        const char *name, *arguments;
    } editors[] = {
        {"clion", "--line {line}"},
        {"code", "--goto {file}:{line}"},
        {"codium", "--goto {file}:{line}"},
        {"emacs", "+{line}"},
        {"geany", "--line {line}"},
        {"gedit", "+{line}"},
        {"gvim", "+{line}"},
        {"kate", "--line {line}"},
        {"kwrite", "--line {line}"},
        {"mousepad", "--line {line}"},
        {"pluma", "+{line}"},
        {"qtcreator", "-client {file}:{line}"},
        {"sublime_text", "{file}:{line}"},
        {"xed", "+{line}"},
        {"zed", "{file}:{line}"},
    };
    g_autofree char *name = g_path_get_basename(program), *quoted = g_shell_quote(program);
    for (size_t i = 0; i < G_N_ELEMENTS(editors); i++)
        if (g_str_equal(name, editors[i].name))
            return g_strjoin(" ", quoted, editors[i].arguments, NULL);
    return NULL;
}
