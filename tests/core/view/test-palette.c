#include "core/view/palette.h"
#include "support/program.h"

#include <math.h>

static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j",
                                    "k", "l", "m", "n", "o", "p", "q", "r", "s", "t"};

static gboolean are_same(ProfTint a, ProfTint b)
{
    return a.hue == b.hue && a.lightness == b.lightness && a.is_vivid == b.is_vivid;
}

/* In Oklab, with the chroma and the step of lightness behind text. About 0.02 can just be seen. */
static double distance(ProfTint a, ProfTint b)
{
    return hypot(0.07 * (a.lightness - b.lightness), 2 * 0.11 * sin((a.hue - b.hue) / 2));
}

static void test_the_largest_dozen_differ_and_keep_their_colours(void)
{
    ProfPalette palette = {0};
    prof_palette_update(&palette, names, PROF_PALETTE_CONTENDERS);
    ProfTint tints[PROF_PALETTE_SIZE];
    for (int i = 0; i < PROF_PALETTE_SIZE; i++) {
        tints[i] = prof_palette_look_up(&palette, names[i], NULL);
        g_assert_true(tints[i].is_vivid);
        for (int j = 0; j < i; j++)
            g_assert_cmpfloat(distance(tints[i], tints[j]), >, i < 4 ? 0.14 : 0.09);
    }
    g_assert_false(prof_palette_look_up(&palette, "m", NULL).is_vivid);

    /* The twelfth and the thirteenth change places, and then a newcomer leads. */
    const char *order[PROF_PALETTE_CONTENDERS];
    memcpy(order, names, sizeof order);
    order[11] = "m";
    order[12] = "l";
    guint version = palette.version;
    prof_palette_update(&palette, order, PROF_PALETTE_CONTENDERS);
    g_assert_cmpuint(palette.version, ==, version);
    order[11] = order[0];
    order[0] = "new";
    prof_palette_update(&palette, order, PROF_PALETTE_CONTENDERS);
    g_assert_true(are_same(prof_palette_look_up(&palette, "new", NULL), tints[11]));
    g_assert_true(are_same(prof_palette_look_up(&palette, "a", NULL), tints[0]));
    prof_palette_clear(&palette);
}

static void test_a_variant_has_one_colour(void)
{
    ProfPalette palette = {0};
    prof_palette_add_variant(&palette, "a small", 0);
    prof_palette_add_variant(&palette, "a large", 1);
    prof_palette_add_variant(&palette, "a large", 0); /* on another path */
    prof_palette_update(&palette, (const char *[]){"a", "b", "a large"}, 3);
    ProfTint kernel = prof_palette_look_up(&palette, "a", NULL),
             large = prof_palette_look_up(&palette, "a", "a large");
    g_assert_true(are_same(prof_palette_look_up(&palette, "a", "a small"), kernel));
    g_assert_cmpfloat(distance(large, kernel), >, 0.14);
    g_assert_cmpfloat(distance(large, prof_palette_look_up(&palette, "b", NULL)), >, 0.14);
    prof_palette_clear(&palette);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/palette/dozen", test_the_largest_dozen_differ_and_keep_their_colours);
    test_add("/palette/variants", test_a_variant_has_one_colour);
    return g_test_run();
}
