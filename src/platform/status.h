// What stat tells of a file's type, size, number and times. On Windows libuv's own also asks the volume for its number,
// which costs more than all the rest, so `st_dev` is not among these. Each returns 0 or an error.
#pragma once

#include <stdbool.h>
#include <uv.h>

int platform_path_status(const char *path, uv_stat_t *status);
int platform_descriptor_status(uv_file file, uv_stat_t *status);
// Whether platform_path_status would succeed. Windows tells that without opening the file.
bool platform_path_exists(const char *path, bool *is_folder);
