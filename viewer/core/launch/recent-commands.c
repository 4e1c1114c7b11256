#include "core/launch/recent-commands.h"

#define MAX_RECENT 8

static char *dup_recent_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "libprof", "recent-commands", NULL);
}

/* Byte strings, since neither paths nor arguments need be UTF-8. */
#define RECENT_TYPE "a(aayayb)"

GPtrArray *prof_recent_commands_load(void)
{
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)prof_command_line_free);
    g_autofree char *path = dup_recent_path(), *text = NULL;
    g_autoptr(GVariant) list = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        list = g_variant_parse(G_VARIANT_TYPE(RECENT_TYPE), text, NULL, NULL, NULL);
    for (gsize i = 0; list && i < MIN(g_variant_n_children(list), MAX_RECENT); i++) {
        g_auto(GStrv) arguments = NULL;
        g_autofree char *folder = NULL;
        gboolean captures_opencl;
        g_variant_get_child(list, i, "(^aay^ayb)", &arguments, &folder, &captures_opencl);
        if (*arguments)
            g_ptr_array_add(commands, prof_command_line_new((const char *const *)arguments, folder,
                                                            captures_opencl));
    }
    return commands;
}

static gboolean is_same(const ProfCommandLine *a, const ProfCommandLine *b)
{
    return g_strv_equal((const char *const *)a->arguments, (const char *const *)b->arguments) &&
           g_str_equal(a->folder, b->folder);
}

static void update_recent(const ProfCommandLine *command, gboolean is_kept)
{
    g_autoptr(GPtrArray) commands = prof_recent_commands_load();
    for (guint i = commands->len; i-- > 0;)
        if (is_same(commands->pdata[i], command))
            g_ptr_array_remove_index(commands, i);
    if (is_kept)
        g_ptr_array_insert(commands, 0, prof_command_line_copy(command));

    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE(RECENT_TYPE));
    for (guint i = 0; i < MIN(commands->len, MAX_RECENT); i++) {
        const ProfCommandLine *each = commands->pdata[i];
        g_variant_builder_add(&builder, "(^aay^ayb)", each->arguments, each->folder,
                              each->captures_opencl);
    }
    g_autoptr(GVariant) list = g_variant_ref_sink(g_variant_builder_end(&builder));
    g_autofree char *text = g_variant_print(list, FALSE), *path = dup_recent_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

void prof_recent_commands_add(const ProfCommandLine *command)
{
    update_recent(command, TRUE);
}

void prof_recent_commands_remove(const ProfCommandLine *command)
{
    update_recent(command, FALSE);
}
