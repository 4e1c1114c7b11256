/* Points the header bar's view switcher at another stack. */
#pragma once

#include <adwaita.h>

/* In place of adw_view_switcher_set_stack(). `stack` is (nullable). */
void prof_switcher_set_stack(AdwViewSwitcher *switcher, AdwViewStack *stack);
