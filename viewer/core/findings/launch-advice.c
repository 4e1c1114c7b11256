#include "core/findings/launch-advice.h"

#include "base/env-switch.h"
#include "core/launch/preload.h"
#include "segment/timer-slots.h"
#include "snapshot/model/tally.h"

#include <glib/gi18n.h>

static char *explain_loader(const ProfLaunch *launch, const char *name, const char *loader)
{
    const ProfOpenclSetup *setup = &launch->opencl;
    g_autofree char *blind = g_filename_display_name(loader);
    g_autofree char *capable =
        g_filename_display_name(setup->capable_loader ? setup->capable_loader : "");
    g_autofree char *cause = g_strdup_printf(
        _("The OpenCL commands of “%s” could not be captured: its loader, %s, ignores layers."),
        name, blind);
    g_autofree char *remedy = NULL;
    if (!setup->capable_loader)
        remedy = g_strdup(_("Install ocl-icd 2.3 or later (on Debian, ocl-icd-libopencl1), and it "
                            "will be used instead."));
    else if (setup->layerless_loader || !strstr(blind, "libOpenCL"))
        remedy = g_strdup_printf(_("It has that loader built in or opens it by its full path. Make "
                                   "it use %s, or time its commands with prof_cl_event()."),
                                 capable);
    else
        remedy = g_strdup_printf(_("Launch it with LD_PRELOAD=%s or, if it opens the loader by its "
                                   "full path, make it open that one."),
                                 capable);
    return g_strjoin(" ", cause, remedy, NULL);
}

static char *explain_empty_recording(const ProfLaunch *launch, const char *name)
{
    if (launch->sampler && g_environ_getenv(launch->environment, PROF_TIMER_VARIABLE))
        return g_strdup_printf(
            _("“%s” gave no samples. Either it hardly ran, or the timer could not be preloaded: "
              "that fails for a program that is static or setuid, has ThreadSanitizer, or starts a "
              "container."),
            name);
    if (launch->sampler)
        return g_strdup_printf(_("“%s” gave no samples. Either it hardly ran, or it is setuid."),
                               name);
    if (prof_switch_parse(g_environ_getenv(launch->environment, "PROF_OFF")) == PROF_SWITCH_ON)
        return g_strdup_printf(_("“%s” recorded nothing, and PROF_OFF is set."), name);
    if (launch->command->features & (prof_feature_bit(prof_feature_named("openmp")) |
                                     prof_feature_bit(prof_feature_named("mpi"))))
        return g_strdup_printf(_("“%s” recorded nothing: either it reached no parallel region or "
                                 "call of MPI, or it has that library built in."),
                               name);
    if (prof_features_need_preload(launch->command->features))
        return g_strdup_printf(
            _("“%s” recorded nothing: either it reached no zone and had too few of the waits or "
              "allocations asked for, or it is static or setuid."),
            name);
    if (!(launch->command->features & PROF_FEATURE_OPENCL))
        return g_strdup_printf(
            _("“%s” recorded nothing. With OpenCL capture off, it must be linked "
              "with libprof and reach a zone."),
            name);
    if (!launch->opencl.layer)
        return g_strdup_printf(_("“%s” recorded nothing. OpenCL cannot be captured, since "
                                 "libprof-layer.so is missing: build libprof with "
                                 "-Dopencl=enabled."),
                               name);
    return g_strdup_printf(
        _("“%s” recorded nothing: it reached no libprof zone, and no OpenCL loader started the "
          "layer. If it does use OpenCL, check that clinfo lists a device, and that it does not "
          "call a driver directly or lose its environment, as under sudo or in a container. To "
          "find a loader that ignores layers, launch it again with “OCL_ICD_FILENAMES=” set."),
        name);
}

typedef struct {
    gboolean has_layer, has_commands, has_losses;
    gboolean may_have_left_out; /* by a reset or a pause */
    const ProfNode *refusal;    /* (nullable) a tally of enqueues that failed */
    const char *layerless_loader;
} Signs;

static Signs examine(const ProfSnapshot *snapshot)
{
    Signs signs = {0};
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
        signs.has_commands |= track->kind == PROF_KIND_DEVICE && prof_track_has_call_tree(track);
    for (const ProfNode *node = snapshot->tracks->top; node && !signs.has_commands;
         node = prof_node_next(node))
        if (node->kind == PROF_KIND_ERROR && node->figures->count > 0 &&
            g_str_has_prefix(node->name, "clEnqueue") &&
            (!signs.refusal || node->figures->count > signs.refusal->figures->count))
            signs.refusal = node;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        signs.has_layer |= run->has_layer;
        signs.may_have_left_out |= run->generation > 0 || run->is_paused;
        signs.has_losses |= run->loss_count > 0;
        for (size_t i = 0; i < run->loss_count; i++)
            if (run->losses[i].cause == PROF_LOSS_CL_LOADER && run->losses[i].name)
                signs.layerless_loader = run->losses[i].name;
    }
    return signs;
}

char *prof_launch_explain(const ProfLaunch *launch, const ProfSnapshot *snapshot,
                          gboolean has_ended)
{
    const ProfOpenclSetup *setup = &launch->opencl;
    g_autofree char *name = g_filename_display_name(launch->command->arguments[0]);
    guint missing = launch->keeper ? prof_run_keeper_count_unrecorded(launch->keeper) : 0;
    if (missing > 0)
        return g_strdup_printf(
            _("The figures lack %u of the processes of “%s”. A process that could not record says "
              "why in its output; otherwise there were too many, or memory was short."),
            missing, name);
    if (launch->sampling_error)
        return g_strdup_printf(_("“%s” was started without samples. %s."), name,
                               launch->sampling_error->message);
    Signs signs = examine(snapshot);
    if (signs.has_commands)
        return NULL;
    if (signs.layerless_loader)
        return explain_loader(launch, name, signs.layerless_loader);
    if (!has_ended)
        return NULL;
    if (signs.refusal)
        return g_strdup_printf(_("The driver refused the commands of “%s”: %s returned %s."), name,
                               signs.refusal->name, prof_failure_error(signs.refusal));
    if (signs.has_layer && signs.has_losses)
        return g_strdup_printf(_("“%s” used OpenCL, but no command could be timed. The losses say "
                                 "why."),
                               name);
    if (signs.has_layer && signs.may_have_left_out)
        return NULL;
    if (signs.has_layer)
        return g_strdup_printf(_("“%s” used OpenCL, but enqueued no commands. If it should have, "
                                 "check its output, and that clinfo lists a device."),
                               name);
    if (setup->layerless_loader && !setup->capable_loader && (setup->is_linked || !snapshot->runs))
        return explain_loader(launch, name, setup->layerless_loader);
    if (snapshot->runs && setup->is_linked)
        return g_strdup_printf(
            _("No OpenCL loader started the layer in “%s”. If it did use OpenCL, "
              "check that it is linked with this release of libprof."),
            name);
    return snapshot->runs ? NULL : explain_empty_recording(launch, name);
}
