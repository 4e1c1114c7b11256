#include "core/launch/launch.h"

#include "core/launch/preload.h"
#include "core/sampling/perf-source.h"
#include "core/sampling/timer-source.h"
#include "segment/launcher.h"

#include <glib/gi18n.h>

/* A process that makes its segment later than this after its first sample is two runs. Only a live
 * view cannot wait long. */
#define LIVE_STAND_IN_DELAY_US G_USEC_PER_SEC
#define STAND_IN_DELAY_US (10 * G_USEC_PER_SEC)

static void take_handovers(gpointer keeper)
{
    prof_run_keeper_take_handovers(keeper);
}

static void start_sampler(ProfLaunch *launch, gboolean is_live)
{
    GError **error = &launch->sampling_error;
    g_autoptr(GError) refusal = NULL;
    ProfRecordSource *source = launch->command->features & PROF_FEATURE_SAMPLE_TIMER
                                   ? NULL
                                   : prof_perf_source_new_for_launch(&refusal);
    if (!source && prof_preload_library("samples", "libprof-timer.so", "libprof/adapters/timer",
                                        &launch->environment, error))
        source = prof_timer_source_new(&launch->environment, error);
    if (!source)
        return;
    launch->perf_refusal = refusal ? g_strdup(refusal->message) : NULL;
    ProfFilerOptions filing = {launch->folder, TRUE,
                               is_live ? LIVE_STAND_IN_DELAY_US : STAND_IN_DELAY_US};
    launch->sampler =
        prof_sampler_new(source, (ProfSamplerOptions){filing, 0, take_handovers, launch->keeper});
    prof_run_keeper_set_sampler(launch->keeper, launch->sampler);
    prof_sampler_start(launch->sampler);
}

ProfLaunch *prof_launch_new(const ProfCommandLine *command, gboolean offers_views, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    if (!prof_preload_features(command->features, &environment, error) ||
        !prof_offer_tools(command->features, &environment, notices, error))
        return NULL;
    ProfLaunchFolder *made = prof_launch_folder_new(error);
    if (!made)
        return NULL;
    ProfLaunch *launch = g_new0(ProfLaunch, 1);
    launch->notices = g_steal_pointer(&notices);
    launch->command = prof_command_line_copy(command);
    const char *folder = launch->folder = g_strdup(made->path);
    launch->environment = g_environ_setenv(g_steal_pointer(&environment), "PROF_DIR", folder, TRUE);
    launch->environment = g_environ_setenv(launch->environment, "PROF_KEEP", "1", TRUE);
    prof_features_set_variables(command->features, &launch->environment);
    if (command->features & PROF_FEATURE_OPENCL)
        prof_opencl_setup_init(&launch->opencl, command, folder, &launch->environment);
    prof_launch_folder_remember_contents(made);

    g_autofree char *id = g_uuid_string_random(), *socket_name = g_strconcat("libprof-", id, NULL);
    g_autofree char *address = g_strjoin(":", socket_name, folder, NULL);
    launch->environment =
        g_environ_setenv(launch->environment, PROF_LAUNCHER_VARIABLE, address, TRUE);
    launch->keeper = prof_run_keeper_new(made, socket_name, offers_views);
    if (command->features & PROF_FEATURE_SAMPLES)
        start_sampler(launch, offers_views);
    return launch;
}

void prof_launch_finish_sampling(const ProfLaunch *launch)
{
    if (launch->sampler)
        prof_sampler_finish(launch->sampler);
}

void prof_launch_free(ProfLaunch *launch)
{
    prof_launch_finish_sampling(launch);
    if (!launch->keeps_folder)
        prof_run_keeper_remove_folder(launch->keeper);
    prof_run_keeper_free(launch->keeper);
    g_clear_pointer(&launch->sampler, prof_sampler_free);
    g_ptr_array_unref(launch->notices);
    g_free(launch->perf_refusal);
    g_clear_error(&launch->sampling_error);
    prof_opencl_setup_clear(&launch->opencl);
    prof_command_line_free(launch->command);
    g_strfreev(launch->environment);
    g_free(launch->folder);
    g_free(launch);
}
