/* Has a program load the libraries that a launch's features need. */
#pragma once

#include "core/launch/features.h"

/* Puts them before the user's own entries, whose functions they may wrap. Fails if one is missing,
 * or lies where the linker cannot be told to look. */
gboolean prof_preload_features(ProfFeatures features, GStrv *environment, GError **error);

/* The same for one library. `built` is its folder in a build tree, and `feature` is for errors. */
gboolean prof_preload_library(const char *feature, const char *library, const char *built,
                              GStrv *environment, GError **error);

/* Whether any counts what the program does in its zones. */
gboolean prof_features_need_preload(ProfFeatures features);

/* Sets the variables by which NVTX and Kokkos find a tool. Those that the user has set stay, and
 * `notices` (element-type utf8) says so. */
gboolean prof_offer_tools(ProfFeatures features, GStrv *environment, GPtrArray *notices,
                          GError **error);
