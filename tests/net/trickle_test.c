/* The clients against a peer that keeps sending and never ends its reply. */
#include "clients/play/player.h"
#include "tests/support/daemon.h"

#include <netinet/in.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define GREETING "OK mode mode=script\n"

enum { TRICKLE = 20, FLOOD = 0, LIFETIME_SECONDS = 40, CHUNK = 64 * 1024 };

struct peer {
    const char *first;  /* said once */
    const char *filler; /* then this, again and again */
    int pause;          /* in milliseconds */
};

static pid_t fork_briefly(void)
{
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(LIFETIME_SECONDS);
    }
    return child;
}

static _Noreturn void babble(int end, struct peer peer)
{
    struct buffer chunk = {0};
    do
        buffer_add(&chunk, peer.filler);
    while (peer.pause == FLOOD && chunk.length < CHUNK);
    send(end, peer.first, strlen(peer.first), MSG_NOSIGNAL);
    do
        poll(NULL, 0, peer.pause);
    while (send(end, chunk.bytes, chunk.length, MSG_NOSIGNAL) > 0);
    _exit(EXIT_SUCCESS);
}

/* Returns its loopback port. It ends with this program. */
static int start_peer(struct peer peer)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0);
    REQUIRE(listen(listener, SOMAXCONN) == 0);
    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    if (fork_briefly() == 0) {
        for (int end; (end = accept(listener, NULL, NULL)) >= 0; close(end)) {
            if (fork_briefly() == 0)
                babble(end, peer);
        }
        _exit(EXIT_FAILURE);
    }
    close(listener);
    return ntohs(address.sin_port);
}

static const struct trial {
    const char *arguments;
    struct peer peer;
    int exit_code;
    const char *words;
} trials[] = {
    {"send INFO", {"", "#\n", TRICKLE}, 2, NO_ANSWER},
    {"send INFO", {"", "O", TRICKLE}, 2, NO_ANSWER},
    {"send INFO", {"", "\n", TRICKLE}, 2, "no Gridfire server"},
    {"send INFO", {"", "ROW a=1\n", TRICKLE}, 2, NO_ANSWER},
    {"send --resume a INFO", {GREETING, "#\n", TRICKLE}, 2, NO_ANSWER},
    {"check --timeout 1 reply", {"", "#\n", TRICKLE}, 1, NO_ANSWER},
    {"check --timeout 1 reply", {"", "#\n", FLOOD}, 1, NO_ANSWER},
    {"check --timeout 1 reply", {"", "O", TRICKLE}, 1, NO_ANSWER},
    {"check --timeout 1 remark", {"", "#\n", TRICKLE}, 1, "got:      #"},
    {"check --timeout 1 rows", {"", "ROW a=1\n", 400}, 1, NO_ANSWER},
    {"check --timeout 1 closed", {"", "#\n", TRICKLE}, 1, NO_ANSWER},
    {"check --timeout 1 reply", {GREETING, "#\n", TRICKLE}, 1, "and a close"},
    {"arena @hunter", {"", "#\n", TRICKLE}, 2, NO_ANSWER},
    {"arena @hunter", {GREETING, "#\n", TRICKLE}, 2, NO_ANSWER},
    {"arena @hunter", {GREETING, "#\n", FLOOD}, 2, NO_ANSWER},
    {"arena @hunter", {GREETING, "O", TRICKLE}, 2, NO_ANSWER},
    {"arena @hunter", {GREETING, "\n", TRICKLE}, 2, "no Gridfire server"},
    {"arena 'echo NEW battleship; cat >/dev/null'", {GREETING, "ROW a=1\n", TRICKLE}, 2, NO_ANSWER},
    {"arena 'echo NEW battleship; sleep 60'", {GREETING, "ROW a=1\n", FLOOD}, 2, "the server"},
    {"arena --duel --jobs 2 @hunter @random", {GREETING, "#\n", TRICKLE}, 2, NO_ANSWER},
    {"bench --connections 1", {GREETING, "#\n\nROW a=1\n", TRICKLE}, 2, NO_ANSWER},
    {"bench --connections 1 --seconds 3600", {GREETING, "O", TRICKLE}, 2, NO_ANSWER},
    {"bench --connections 1 --target echo", {"", "#\n\n", TRICKLE}, 2, NO_ANSWER},
    {"bench --leave-games 1", {GREETING, "#\n", TRICKLE}, 2, NO_ANSWER},
};

/* Runs `program` in the scratch folder, with its output in a file named after `number`. */
static pid_t start_client(const char *program, const struct trial *trial, int port, size_t number)
{
    const char *command =
        format("cd \"$1\" && exec \"$0\" %s --host 127.0.0.1 --port %d >%zu.out 2>&1 </dev/null",
               trial->arguments, port, number);
    const char *folder = scratch_path("");
    pid_t child = fork_briefly();
    if (child == 0) {
        /* The others have an option for it, or must not time out, even on a busy machine. */
        if (strcmp(trial->words, NO_ANSWER) == 0 && !strstr(trial->arguments, "--timeout"))
            setenv("GRIDFIRE_TIMEOUT", "2", 1);
        execl("/bin/sh", "sh", "-c", command, program, folder, NULL);
        _exit(EXIT_FAILURE);
    }
    return child;
}

static bool ends_as_it_should(pid_t child, const struct trial *trial, size_t number)
{
    int status = 0;
    waitpid(child, &status, 0);
    char said[1024] = "";
    FILE *file = fopen(scratch_path(format("%zu.out", number)), "r");
    REQUIRE(file);
    said[fread(said, 1, sizeof said - 1, file)] = '\0';
    fclose(file);
    if (WIFEXITED(status) && WEXITSTATUS(status) == trial->exit_code && strstr(said, trial->words))
        return true;
    print_error("trial %zu (%s): status %#x: %s\n", number, trial->arguments, status, said);
    return false;
}

/* Side by side, as most take the whole timeout. */
TEST(every_subcommand_gives_up)
{
    write_file(scratch_path("reply"), "< OK ...\n");
    write_file(scratch_path("remark"), "< # hello\n");
    write_file(scratch_path("rows"), "< ROW *\n< ROW *\n< ROW *\n< ROW *\n< ROW *\n< OK ...\n");
    write_file(scratch_path("closed"), "! closed\n");
    pid_t children[COUNT_OF(trials)];
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        int port = start_peer(trials[i].peer);
        children[i] = start_client(beside_this_program("../../gridfire"), &trials[i], port, i);
    }
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        failures += !ends_as_it_should(children[i], &trials[i], i);
    assert_int_equal(failures, 0);
}

TEST(a_private_server_that_only_talks_is_given_up)
{
    const char *program = scratch_path("talker");
    write_file(program, "#!/bin/sh\nfor i in $(seq 80); do echo '#' >&2; sleep 0.1; done\n"
                        "echo 'listening on 127.0.0.1:1' >&2\n");
    REQUIRE(chmod(program, S_IRWXU) == 0);
    struct local_server server;
    setenv("GRIDFIRE_TIMEOUT", "1", 1);
    bool started = local_server_start(&server, program, (const char *const[]){NULL});
    unsetenv("GRIDFIRE_TIMEOUT");
    assert_false(started);
    assert_int_equal(server.pid, 0);
}

TEST(the_timeout_is_ten_seconds_unless_the_environment_says_otherwise)
{
    setenv("GRIDFIRE_TIMEOUT", "3", 1);
    assert_int_equal(reply_milliseconds(), 3000);
    setenv("GRIDFIRE_TIMEOUT", "", 1);
    assert_int_equal(reply_milliseconds(), 10000);
    unsetenv("GRIDFIRE_TIMEOUT");
    assert_int_equal(reply_milliseconds(), 10000);
}

static void play_drops(struct peer peer)
{
    static struct client client;
    client = (struct client){.address = {.host = "127.0.0.1", .port = start_peer(peer)}};
    client_open(&client);
    client_take(&client, gridfire_connect(client.server));
    REQUIRE(client.asked_count > 0);
    gridfire_set_timeout(client.server, 200);
    const struct gridfire_reply *reply = gridfire_next_within(client.server, PATIENCE_MILLISECONDS);
    REQUIRE(reply);
    client_take(&client, reply);
    /* A flood of rows may reach the limit on a reply's size before the time is up. */
    assert_contains(client.log.shown[0].text,
                    peer.pause == FLOOD ? "Connection lost" : "the server does not answer");
    client_close(&client);
}

TEST(play_drops_a_connection_whose_reply_has_no_end)
{
    static const char *const fillers[] = {"#\n", "ROW name=a kind=script\n"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        play_drops((struct peer){GREETING, fillers[i], TRICKLE});
        play_drops((struct peer){GREETING, fillers[i], FLOOD});
    }
    play_drops((struct peer){GREETING, "O", TRICKLE});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_subcommand_gives_up),
        cmocka_unit_test(a_private_server_that_only_talks_is_given_up),
        cmocka_unit_test(the_timeout_is_ten_seconds_unless_the_environment_says_otherwise),
        cmocka_unit_test(play_drops_a_connection_whose_reply_has_no_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
