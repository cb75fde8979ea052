#include "clients/arena/fingerprint.h"

#include "clients/arena/bot_sources.h"
#include "clients/arena/built_in.h"
#include "protocol/games/rng.h"
#include "protocol/wire/wire.h"

#include <stdio.h>

enum { BLOCK_SIZE = 1 << 16, BLOCK_LIMIT = 1 << 12 };

static uint64_t hash_bytes(uint64_t hash, struct text bytes)
{
    for (size_t at = 0; at < bytes.length; at += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8 && at + i < bytes.length; i++)
            word |= (uint64_t)(unsigned char)bytes.start[at + i] << 8 * i;
        hash = siphash(hash, 0, word);
    }
    return siphash(hash, 1, bytes.length);
}

static uint64_t hash_file(uint64_t hash, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return hash;
    char block[BLOCK_SIZE];
    size_t length = sizeof block;
    for (int i = 0; i < BLOCK_LIMIT && length == sizeof block; i++) {
        length = fread(block, 1, sizeof block, file);
        hash = hash_bytes(hash, (struct text){block, length});
    }
    fclose(file);
    return hash;
}

uint64_t bot_fingerprint(const char *command)
{
    uint64_t hash = hash_bytes(0, text_of(command));
    if (built_in_find(command))
        return hash_bytes(hash, text_of(GRIDFIRE_VERSION));
    struct path_list files = bot_sources_find(command);
    for (int i = 0; i < files.count; i++)
        hash = hash_file(hash, files.paths[i]);
    path_list_free(&files);
    return hash;
}
