/* The calls that differ between systems. */
#include "clients/os/descriptors.h"
#include "tests/support/testing.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

static bool is_open(int descriptor)
{
    return fcntl(descriptor, F_GETFD) >= 0;
}

TEST(closing_from_a_number_spares_only_those_below)
{
    for (int descriptor = 100; descriptor < 200; descriptor++)
        REQUIRE(dup2(STDERR_FILENO, descriptor) == descriptor);
    descriptors_close_from(101);
    assert_true(is_open(100));
    for (int descriptor = 101; descriptor < 200; descriptor++)
        assert_false(is_open(descriptor));
}

TEST(an_unnamed_file_keeps_its_bytes_and_is_not_inherited)
{
    char back[4] = "";
    int file = descriptor_of_unnamed_file();
    assert_int_equal(write(file, "abc", 3), 3);
    assert_int_equal(pread(file, back, 3, 0), 3);
    assert_string_equal(back, "abc");
    assert_int_equal(fcntl(file, F_GETFD), FD_CLOEXEC);
    close(file);
}

TEST(a_close_shows_behind_unread_words)
{
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && write(ends[1], "bye", 3) == 3);
    assert_false(descriptor_peer_has_closed(ends[0]));
    close(ends[1]);
    assert_true(descriptor_peer_has_closed(ends[0]));
    close(ends[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closing_from_a_number_spares_only_those_below),
        cmocka_unit_test(an_unnamed_file_keeps_its_bytes_and_is_not_inherited),
        cmocka_unit_test(a_close_shows_behind_unread_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
