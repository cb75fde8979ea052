#include "server/os/files.h"

#include <fcntl.h>

void file_start_writing_out(int file)
{
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
}
