/* What a launcher can be asked to record, or not to: the names of --with and --without. */
#pragma once

#include <glib.h>

/* A bit for each row of the table, in its order. PROF_FEATURES_NAMED() has a second for each. */
typedef guint ProfFeatures;

enum {
    PROF_FEATURE_OPENCL = 1 << 0,
    PROF_FEATURE_CALL_SITES = 1 << 1,
    PROF_FEATURE_SAMPLES = 1 << 2,
    PROF_FEATURE_SAMPLE_TIMER = 1 << 3,
};

/* The features that --with has named, and that are not just on by default. */
#define PROF_FEATURES_NAMED(features) ((features) << 16)

typedef struct {
    const char *name;
    const char *title, *summary; /* for the Launch dialog; not yet translated */
    gboolean is_default;
    ProfFeatures needs;
    gboolean turns_on_needs; /* it is one way of doing what it needs */
    gboolean is_adapter;     /* it follows another library's calls */
    const char *variable;    /* (nullable) the switch that turns it on in the program */
    /* (nullable) a library to preload, which is installed beside the layer, and its folder in a
     * build tree */
    const char *library, *built_in;
    /* If it has any, the library is not preloaded: a runtime loads it, as the tool that these
     * name. */
    const char *tool_variables[3];
} ProfFeature;

/* Ends with a NULL name. */
extern const ProfFeature prof_features[];

static inline ProfFeatures prof_feature_bit(const ProfFeature *feature)
{
    return 1U << (feature - prof_features);
}

/* NULL if there is none. */
const ProfFeature *prof_feature_named(const char *name);

/* The table's defaults, and those whose variables the user has turned on. */
ProfFeatures prof_features_default(void);

/* The same, as changed by the options. `with` and `without` (nullable) hold lists of names that are
 * separated by commas. */
gboolean prof_features_parse(const char *const *with, const char *const *without,
                             gboolean no_opencl, ProfFeatures *features, GError **error);

/* Leaves out those that lack what they need. */
ProfFeatures prof_features_in_effect(ProfFeatures features);

/* Returns their names, separated by ", ". */
char *prof_features_dup_names(ProfFeatures features);

/* Sets or unsets each feature's variable. */
void prof_features_set_variables(ProfFeatures features, GStrv *environment);
