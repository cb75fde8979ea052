/* Names with several addresses, from a resolver of the test's own. */
#include "server/os/os.h"
#include "tests/support/testing.h"

#include <arpa/inet.h>
#include <unistd.h>

/* In place of the C library's. A name here is its addresses, joined by commas. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found)
{
    (void)service, (void)hints;
    static struct addrinfo list[4];
    static struct sockaddr_in addresses[4];
    struct text rest = text_of(name);
    for (int i = 0; rest.length > 0; i++) {
        const char *host = format("%s", text_quote(text_take_until(&rest, ',')).text);
        bool exists = strcmp(host, "none") != 0;
        addresses[i] = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {inet_addr(host)}};
        list[i] = (struct addrinfo){.ai_family = exists ? AF_INET : AF_MAX,
                                    .ai_addr = (struct sockaddr *)&addresses[i],
                                    .ai_addrlen = sizeof addresses[i],
                                    .ai_next = rest.length > 0 ? &list[i + 1] : NULL};
    }
    *found = list;
    return 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void freeaddrinfo(struct addrinfo *found)
{
    (void)found;
}

static const char *hosts_bound(const char *one, const char *other)
{
    int sockets[LISTENER_LIMIT];
    int count =
        sockets_listen(&(struct addresses){{one, other}, other ? 2 : 1, 0}, "--port", sockets);
    const char *hosts = "";
    for (int i = count - 1; i >= 0; i--) {
        assert_string_equal(socket_local_end(sockets[i]).port, socket_local_end(sockets[0]).port);
        hosts = format("%s %s", socket_local_end(sockets[i]).host, hosts);
        close(sockets[i]);
    }
    return hosts;
}

TEST(each_address_of_a_name_is_bound_once)
{
    assert_string_equal(hosts_bound("127.0.0.2,127.0.0.1,127.0.0.2", NULL), "127.0.0.2 127.0.0.1 ");
    assert_string_equal(hosts_bound("127.0.0.2,127.0.0.1", "127.0.0.1"), "127.0.0.2 127.0.0.1 ");
}

TEST(a_name_needs_one_address_that_the_machine_has)
{
    assert_string_equal(hosts_bound("none,127.0.0.1", NULL), "127.0.0.1 ");
    assert_string_equal(hosts_bound("127.0.0.1", "none"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_address_of_a_name_is_bound_once),
        cmocka_unit_test(a_name_needs_one_address_that_the_machine_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
