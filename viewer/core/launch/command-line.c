#include "core/launch/command-line.h"

#include <glib/gi18n.h>

ProfCommandLine *prof_command_line_new(const char *const *arguments, const char *folder,
                                       ProfFeatures features)
{
    ProfCommandLine *command = g_new(ProfCommandLine, 1);
    *command = (ProfCommandLine){g_strdupv((GStrv)arguments),
                                 g_canonicalize_filename(folder ? folder : ".", NULL), features};
    return command;
}

ProfCommandLine *prof_command_line_copy(const ProfCommandLine *command)
{
    return prof_command_line_new((const char *const *)command->arguments, command->folder,
                                 command->features);
}

void prof_command_line_free(ProfCommandLine *command)
{
    g_strfreev(command->arguments);
    g_free(command->folder);
    g_free(command);
}

static char *expand_home(const char *path)
{
    gboolean is_home = *path == '~' && (path[1] == '/' || !path[1]);
    return is_home ? g_strconcat(g_get_home_dir(), path + 1, NULL) : g_strdup(path);
}

/* Expands each ~ before the words are split, while it is still known which ones are quoted. */
static char *expand_homes(const char *text)
{
    g_autofree char *home = g_shell_quote(g_get_home_dir());
    GString *expanded = g_string_new(NULL);
    char quote = '\0';
    gboolean starts_word = TRUE;
    for (const char *c = text; *c; c++) {
        if (starts_word && *c == '~' && strchr("/ \t\n", c[1]))
            g_string_append(expanded, home);
        else
            g_string_append_c(expanded, *c);
        starts_word = !quote && strchr(" \t\n", *c);
        if (*c == '\\' && quote != '\'' && c[1])
            g_string_append_c(expanded, *++c);
        else if (quote ? *c == quote : *c == '"' || *c == '\'')
            quote = (char)(quote ? '\0' : *c);
    }
    return g_string_free(expanded, FALSE);
}

static gboolean add_words(GStrvBuilder *words, const char *text, GError **error)
{
    g_auto(GStrv) parsed = NULL;
    g_autoptr(GError) cause = NULL;
    g_autofree char *expanded = expand_homes(text);
    if (!g_shell_parse_argv(expanded, NULL, &parsed, &cause) &&
        !g_error_matches(cause, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                    _("A quotation mark or backslash is not closed in: %s"), text);
        return FALSE;
    }
    if (parsed)
        g_strv_builder_addv(words, (const char **)parsed);
    return TRUE;
}

ProfCommandLine *prof_command_line_parse(const char *program, const char *arguments,
                                         const char *folder, ProfFeatures features, GError **error)
{
    g_autofree char *expanded_folder = expand_home(*folder ? folder : ".");
    g_autofree char *absolute = g_canonicalize_filename(expanded_folder, NULL);
    if (!g_file_test(absolute, G_FILE_TEST_IS_DIR)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no folder “%s”"), folder);
        return NULL;
    }

    /* A path may have spaces in it; anything else is a pasted command line. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *name = expand_home(program);
    g_autofree char *path = g_canonicalize_filename(name, absolute);
    if (strchr(name, '/') && g_file_test(path, G_FILE_TEST_EXISTS))
        g_strv_builder_add(builder, name);
    else if (!add_words(builder, program, error))
        return NULL;
    if (!add_words(builder, arguments, error))
        return NULL;

    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (*words)
        return prof_command_line_new((const char *const *)words, absolute, features);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _("Enter a command"));
    return NULL;
}

char *prof_join_words(const char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        gboolean is_plain =
            **words && **words != '~' && !strpbrk(*words, " \t\n'\"\\#$`&|;<>()*?[]{}!");
        g_autofree char *word = is_plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(text, text->len ? " %s" : "%s", word);
    }
    return g_string_free(text, FALSE);
}
