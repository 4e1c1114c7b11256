#include "core/launch/features.h"

#include "base/env-switch.h"
#include "segment/launcher.h"

#include <glib/gi18n.h>

#define ADAPTERS "libprof/adapters/common"

const ProfFeature prof_features[] = {
    {"opencl", N_("Capture OpenCL"),
     N_("Time every kernel and transfer, with no change to the program"), .is_default = TRUE},
    {"call-sites", N_("Record Call Sites"),
     N_("Note the function and line that enqueue each command"), .needs = PROF_FEATURE_OPENCL,
     .variable = "PROF_CALL_SITES"},
    {"samples", N_("Sample Stacks"),
     N_("Find the functions and the waits inside each zone, in any program"),
     .variable = PROF_SAMPLED_VARIABLE},
    {"samples=timer", N_("Always Sample by a Timer"),
     N_("Do not use perf events, even where they are allowed"), .needs = PROF_FEATURE_SAMPLES,
     .turns_on_needs = TRUE},
    {"locks", N_("Record Lock Waits"),
     N_("Time each wait for a lock, and name the zone that held it"), .library = "libprof-locks.so",
     .built_in = "libprof/adapters/locks"},
    {"allocations", N_("Count Allocations"),
     N_("Count the calls of malloc and new in each zone, and their bytes"),
     .library = "libprof-allocations.so", .built_in = "libprof/adapters/allocations"},
    {"nvtx", N_("NVTX"), N_("Ranges and marks, in a program that does not link libprof"),
     .is_default = TRUE, .library = "libprof-nvtx.so", .built_in = ADAPTERS,
     .tool_variables = {"NVTX_INJECTION64_PATH"}, .is_adapter = TRUE},
    {"kokkos", N_("Kokkos"),
     N_("Regions, kernels and copies, in a program that does not link libprof"), .is_default = TRUE,
     .library = "libprof-kokkos.so", .built_in = ADAPTERS,
     .tool_variables = {"KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY"}, .is_adapter = TRUE},
    {"openmp", N_("OpenMP"), N_("Parallel regions, tasks and the waits at barriers"),
     .library = "libprof-openmp.so", .built_in = ADAPTERS, .is_adapter = TRUE},
    {"mpi", N_("MPI"), N_("The time and the bytes of each call"), .library = "libprof-mpi.so",
     .built_in = ADAPTERS, .is_adapter = TRUE},
    {0},
};

const ProfFeature *prof_feature_named(const char *name)
{
    const ProfFeature *feature = prof_features;
    while (feature->name && !g_str_equal(feature->name, name))
        feature++;
    return feature->name ? feature : NULL;
}

ProfFeatures prof_features_default(void)
{
    ProfFeatures features = 0;
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (each->is_default ||
            (each->variable && prof_switch_parse(g_getenv(each->variable)) == PROF_SWITCH_ON))
            features |= prof_feature_bit(each);
    return features;
}

ProfFeatures prof_features_in_effect(ProfFeatures features)
{
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (each->needs & ~features)
            features &= ~prof_feature_bit(each);
    return features;
}

char *prof_features_dup_names(ProfFeatures features)
{
    GString *names = g_string_new(NULL);
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (features & prof_feature_bit(each))
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", each->name);
    return g_string_free(names, FALSE);
}

static gboolean add_named(ProfFeatures *features, const char *option, const char *const *lists,
                          GError **error)
{
    if (!lists || !*lists)
        return TRUE;
    /* The comma at the end makes an empty list an empty name. */
    g_autofree char *joined = g_strjoinv(",", (GStrv)lists),
                    *ended = g_strconcat(joined, ",", NULL);
    g_auto(GStrv) names = g_strsplit(ended, ",", -1);
    for (GStrv name = names; name[1]; name++) {
        const ProfFeature *feature = prof_feature_named(g_strstrip(*name));
        if (!feature) {
            g_autofree char *shown = g_utf8_make_valid(*name, -1);
            g_autofree char *known = prof_features_dup_names(G_MAXUINT);
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        _("%s does not know “%s”. It takes these, separated by commas: %s"), option,
                        shown, known);
            return FALSE;
        }
        *features |= prof_feature_bit(feature);
    }
    return TRUE;
}

gboolean prof_features_parse(const char *const *with, const char *const *without,
                             gboolean no_opencl, ProfFeatures *features, GError **error)
{
    ProfFeatures on = 0, off = no_opencl ? PROF_FEATURE_OPENCL : 0;
    if (!add_named(&on, "--with", with, error) || !add_named(&off, "--without", without, error))
        return FALSE;
    for (const ProfFeature *each = prof_features; each->name; each++)
        on |= each->turns_on_needs && on & prof_feature_bit(each) ? each->needs : 0;
    *features = (prof_features_default() | on) & ~off;
    for (const ProfFeature *each = prof_features; each->name; each++) {
        if (!(on & prof_feature_bit(each)))
            continue;
        if (*each->tool_variables)
            *features |= PROF_FEATURES_NAMED(prof_feature_bit(each));
        if (off & prof_feature_bit(each)) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        _("The options turn %s both on and off"), each->name);
            return FALSE;
        }
        if (each->needs & ~*features) {
            g_autofree char *needed = prof_features_dup_names(each->needs & ~*features);
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        _("--with %s needs %s, which is off"), each->name, needed);
            return FALSE;
        }
    }
    return TRUE;
}

void prof_features_set_variables(ProfFeatures features, GStrv *environment)
{
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (each->variable)
            *environment = features & prof_feature_bit(each)
                               ? g_environ_setenv(*environment, each->variable, "1", TRUE)
                               : g_environ_unsetenv(*environment, each->variable);
}
