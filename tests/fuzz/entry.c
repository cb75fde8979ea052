/* libFuzzer's way in. The Makefile names the target. */
#include "tests/fuzz/targets.h"

#ifndef TARGET
#define TARGET fuzz_commands
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TARGET((struct text){(const char *)data, size});
    return 0;
}
