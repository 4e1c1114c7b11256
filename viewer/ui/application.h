#pragma once

#include <adwaita.h>

GtkApplication *prof_application_new(void);
