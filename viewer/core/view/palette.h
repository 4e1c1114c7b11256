/* Gives the largest names of a session colours that can be told apart. A name keeps its colour for
 * as long as it is among them. Any other name gets a paler one, which follows from its text. */
#pragma once

#include <glib.h>

#define PROF_PALETTE_SIZE 12

/* A name that has a colour loses it only once it is not even among this many. */
#define PROF_PALETTE_CONTENDERS 18

/* A colour apart from the style. */
typedef struct {
    double hue;       /* in radians, in Oklab */
    double lightness; /* from -1 to 1, around the style's */
    gboolean is_vivid;
} ProfTint;

/* Starts as zeroes. */
typedef struct {
    char *owners[PROF_PALETTE_SIZE];
    GHashTable *variant_places; /* (nullable) by a variant's name, which is not copied */
    GHashTable *chiefs;         /* (nullable) a variant's name by its kernel's; neither is copied */
    guint version;              /* grows when a colour changes */
} ProfPalette;

void prof_palette_clear(ProfPalette *palette);

/* `names` are the contenders, largest first. */
void prof_palette_update(ProfPalette *palette, const char *const *names, guint count);

/* Takes over the colours of another session's names. */
void prof_palette_copy(ProfPalette *palette, const ProfPalette *from);

/* `place` is the variant's among its kernel's. The first that is given for a name holds. */
void prof_palette_add_variant(ProfPalette *palette, const char *variant, guint place);

/* Gives one variant its kernel's own colour. Until then, the first has it. */
void prof_palette_set_chief(ProfPalette *palette, const char *kernel, const char *variant);

/* `variant` is (nullable). */
ProfTint prof_palette_look_up(const ProfPalette *palette, const char *name, const char *variant);
