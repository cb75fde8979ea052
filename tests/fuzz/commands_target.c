/* Commands, as two_clients.h describes them. For an input that starts with '%' the server has a
 * data file, and must be able to start again on what it has written. */
#include "tests/fuzz/promises.h"
#include "tests/fuzz/scratch.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/two_clients.h"

void fuzz_commands(struct text input)
{
    if (!text_take(&input, '%')) {
        HOLDS(two_clients_run(NULL, input));
        return;
    }
    struct file_path data = scratch_file("games.db");
    scratch_clear();
    HOLDS(two_clients_run(data.text, input));
    HOLDS(two_clients_run(data.text, text_of("LEAGUES\nRESULTS\nSCORES battleship\n")));
}
