/* The doctor's checks of the OpenCL loader, and of each device under the layer. */
#pragma once

#include "core/doctor/checkup.h"

/* `only_device` counts from 1, and is 0 for all. Returns FALSE if there is no such device. */
gboolean prof_doctor_check_opencl(ProfCheckup *checkup, guint only_device);
