#pragma once

#include <stdbool.h>

/* Whether the OpenCL loader in this file is known to ignore layers, as NVIDIA's does. */
bool prof_loader_ignores_layers(const char *path);
