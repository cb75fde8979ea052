#include "tests/fuzz/dialogue.h"

#include "tests/fuzz/mock_peers.h"
#include "tests/fuzz/mock_process.h"
#include "tests/fuzz/promises.h"

int run_client(void (*client)(void *dialogue), struct dialogue *dialogue)
{
    for (struct text rest = dialogue->whole; rest.length > 0;) {
        struct text line = text_take_until(&rest, '\n');
        struct buffer *side = text_take(&line, '>') ? &dialogue->from_user : &dialogue->from_server;
        buffer_append(side, line.start, line.length);
        buffer_add(side, "\n");
    }
    peers_start(buffer_text(&dialogue->from_server));
    int code =
        process_run_with(buffer_text(&dialogue->from_server), &dialogue->printed, client, dialogue);
    peers_stop();
    buffer_free(&dialogue->from_server);
    buffer_free(&dialogue->from_user);
    return code;
}

void run_for_terminal(void (*client)(void *dialogue), struct text heading, struct text body)
{
    struct dialogue dialogue = {.heading = heading, .whole = body};
    run_client(client, &dialogue);
    HOLDS(is_harmless(buffer_text(&dialogue.printed)));
    buffer_free(&dialogue.printed);
}
