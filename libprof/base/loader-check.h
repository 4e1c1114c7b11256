/* Detects OpenCL loaders under which our layer cannot work. */
#pragma once

#include <stdbool.h>

/* Whether the loader at `path` is known to ignore layers, as NVIDIA's does. */
bool prof_loader_ignores_layers(const char *path);
