#include "core/view/palette.h"

#include "base/hash.h"

/* Its steps keep the hues of any number of variants apart. */
#define GOLDEN_ANGLE 2.39996

/* Those that are given first differ the most. */
static const struct {
    double degrees, lightness;
} vivid[PROF_PALETTE_SIZE] = {{250, 0},  {60, 0},  {150, 0},  {335, 0},  {105, 1}, {195, 0.6},
                              {295, -1}, {20, -1}, {205, -1}, {110, -1}, {15, 1},  {295, 1}};

void prof_palette_clear(ProfPalette *palette)
{
    for (guint i = 0; i < PROF_PALETTE_SIZE; i++)
        g_clear_pointer(&palette->owners[i], g_free);
    g_clear_pointer(&palette->variant_places, g_hash_table_unref);
    g_clear_pointer(&palette->chiefs, g_hash_table_unref);
}

/* `count` if it is not there. */
static guint find(const char *const *names, guint count, const char *name)
{
    guint place = 0;
    while (place < count && g_strcmp0(names[place], name) != 0)
        place++;
    return place;
}

static guint find_slot(const ProfPalette *palette, const char *owner)
{
    return find((const char *const *)palette->owners, PROF_PALETTE_SIZE, owner);
}

/* A free slot, or else that of the smallest owner if `rank` is clearly ahead of it. */
static guint choose_slot(const ProfPalette *palette, const char *const *names, guint count,
                         guint rank)
{
    guint slot = find_slot(palette, NULL),
          worst = rank + PROF_PALETTE_CONTENDERS - PROF_PALETTE_SIZE;
    if (slot < PROF_PALETTE_SIZE)
        return slot;
    for (guint i = 0; i < PROF_PALETTE_SIZE; i++) {
        guint place = find(names, count, palette->owners[i]);
        place = place == count ? G_MAXUINT : place;
        if (place >= PROF_PALETTE_SIZE && place > worst) {
            worst = place;
            slot = i;
        }
    }
    return slot;
}

void prof_palette_update(ProfPalette *palette, const char *const *names, guint count)
{
    for (guint rank = 0; rank < MIN(count, PROF_PALETTE_SIZE); rank++) {
        if (find_slot(palette, names[rank]) < PROF_PALETTE_SIZE)
            continue;
        guint slot = choose_slot(palette, names, count, rank);
        if (slot < PROF_PALETTE_SIZE) {
            g_free(palette->owners[slot]);
            palette->owners[slot] = g_strdup(names[rank]);
            palette->version++;
        }
    }
}

void prof_palette_copy(ProfPalette *palette, const ProfPalette *from)
{
    for (guint i = 0; i < PROF_PALETTE_SIZE; i++) {
        g_free(palette->owners[i]);
        palette->owners[i] = g_strdup(from->owners[i]);
    }
    palette->version++;
}

void prof_palette_add_variant(ProfPalette *palette, const char *variant, guint place)
{
    if (!palette->variant_places)
        palette->variant_places = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(palette->variant_places, variant))
        g_hash_table_insert(palette->variant_places, (gpointer)variant, GUINT_TO_POINTER(place));
}

void prof_palette_set_chief(ProfPalette *palette, const char *kernel, const char *variant)
{
    if (!palette->chiefs)
        palette->chiefs = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_strcmp0(g_hash_table_lookup(palette->chiefs, kernel), variant) == 0)
        return;
    g_hash_table_insert(palette->chiefs, (gpointer)kernel, (gpointer)variant);
    palette->version++;
}

ProfTint prof_palette_look_up(const ProfPalette *palette, const char *name, const char *variant)
{
    guint place = variant && palette->variant_places
                      ? GPOINTER_TO_UINT(g_hash_table_lookup(palette->variant_places, variant))
                      : 0;
    const char *chief =
        variant && palette->chiefs ? g_hash_table_lookup(palette->chiefs, name) : NULL;
    if (chief)
        place = g_str_equal(chief, variant) ? 0 : place + 1;
    guint slot = find_slot(palette, place > 0 ? variant : name);
    if (slot < PROF_PALETTE_SIZE)
        return (ProfTint){vivid[slot].degrees * G_PI / 180, vivid[slot].lightness, TRUE};
    uint32_t hash = (uint32_t)prof_hash_text(name);
    return (ProfTint){2 * G_PI * prof_hash_pair(hash, 0) / UINT32_MAX + GOLDEN_ANGLE * place,
                      ((double)((hash + place) % 3) - 1) / 2, FALSE};
}
