#include "core/launch/recent-commands.h"

#define MAX_RECENT 8

static char *dup_recent_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "libprof", "recent-commands", NULL);
}

/* Byte strings, since neither paths nor arguments need be UTF-8. Features go by their names. */
#define RECENT_TYPE "a(aayaya{sb})"
#define OLD_RECENT_TYPE "a(aayayb)" /* with only a switch for OpenCL */

static ProfFeatures read_features(GVariant *stored)
{
    ProfFeatures features = 0;
    gboolean is_old = g_variant_is_of_type(stored, G_VARIANT_TYPE_BOOLEAN);
    for (const ProfFeature *each = prof_features; each->name; each++) {
        gboolean is_on = each->is_default;
        if (!is_old)
            g_variant_lookup(stored, each->name, "b", &is_on);
        else if (prof_feature_bit(each) == PROF_FEATURE_OPENCL)
            is_on = g_variant_get_boolean(stored);
        features |= is_on ? prof_feature_bit(each) : 0;
    }
    return features;
}

static GVariant *write_features(ProfFeatures features)
{
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE("a{sb}"));
    for (const ProfFeature *each = prof_features; each->name; each++)
        g_variant_builder_add(&builder, "{sb}", each->name,
                              (features & prof_feature_bit(each)) != 0);
    return g_variant_builder_end(&builder);
}

GPtrArray *prof_recent_commands_load(void)
{
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)prof_command_line_free);
    g_autofree char *path = dup_recent_path(), *text = NULL;
    g_autoptr(GVariant) list = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        list = g_variant_parse(G_VARIANT_TYPE(RECENT_TYPE), text, NULL, NULL, NULL);
    if (text && !list)
        list = g_variant_parse(G_VARIANT_TYPE(OLD_RECENT_TYPE), text, NULL, NULL, NULL);
    for (gsize i = 0; list && i < MIN(g_variant_n_children(list), MAX_RECENT); i++) {
        g_auto(GStrv) arguments = NULL;
        g_autofree char *folder = NULL;
        g_autoptr(GVariant) features = NULL;
        g_variant_get_child(list, i, "(^aay^ay*)", &arguments, &folder, &features);
        if (*arguments)
            g_ptr_array_add(commands, prof_command_line_new((const char *const *)arguments, folder,
                                                            read_features(features)));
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
        g_variant_builder_add(&builder, "(^aay^ay*)", each->arguments, each->folder,
                              write_features(each->features));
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
