#include "platform/status.h"

int platform_path_status(const char *path, uv_stat_t *status) {
    uv_fs_t request;
    int error = uv_fs_stat(NULL, &request, path, NULL);
    *status = request.statbuf;
    uv_fs_req_cleanup(&request);
    return error;
}

int platform_descriptor_status(uv_file file, uv_stat_t *status) {
    uv_fs_t request;
    int error = uv_fs_fstat(NULL, &request, file, NULL);
    *status = request.statbuf;
    uv_fs_req_cleanup(&request);
    return error;
}

bool platform_path_exists(const char *path, bool *is_folder) {
    uv_stat_t status;
    bool exists = platform_path_status(path, &status) == 0;
    *is_folder = exists && S_ISDIR(status.st_mode);
    return exists;
}
