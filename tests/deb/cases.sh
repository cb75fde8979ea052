#!/bin/sh
# What a user does with gridfire.deb. extra/package_test.sh runs each test as root, in a new container.
# Usage: cases.sh TEST
# shellcheck disable=SC2016 # the scripts in quotes are for other shells
[ "$(cat /run/systemd/container)" = gridfire-test ] || exit
# shellcheck source=tests/support/lib.sh
. ./lib.sh

install_package() {
    expect_exit 0 dpkg --install gridfire.deb
}

as_user() {
    setpriv --reuid nobody --regid nogroup --clear-groups env -C / "$@"
}

# has PROPERTY=VALUE
has() {
    systemctl show gridfired.service | grep -qx -e "$1"
}

set_options() {
    echo "GRIDFIRED_OPTIONS=$*" >/etc/default/gridfired
}

tcp_listeners() {
    busybox netstat -ltn | awk '/LISTEN/ { print $4 }' | sort | xargs
}

new_game() {
    gridfire send "$@" 'NEW robots seed=22' 'FIRE B1' | sed -n 's/^OK new.* id=\([a-z0-9]*\).*/\1/p'
}

goes_on() {
    assert_contains ' shots=1 active=3' "$(gridfire send "RESUME $1")"
}

all_files() {
    find / /run -xdev \( -path /var/cache -o -path /run/systemd -o -path /run/log \) -prune -o -print | sort
}

test_it_plays_both_games_and_runs_the_arena() {
    install_package
    assert_equal '' "$(tcp_listeners)"
    assert_equal 'disabled disabled' "$(systemctl is-enabled gridfired.service gridfired.socket | xargs)"
    expect_exit 0 as_user gridfire with -- sh -c '. /usr/share/gridfire/gridfire.sh && gf_connect &&
        gf_send NEW robots seed=22 && for cell in B1 B4 D1 C2; do gf_send FIRE $cell; done && gf_get state'
    assert_equal won "$out"
    expect_exit 0 as_user gridfire with --opponents /usr/share/gridfire/opponents -- sh -c '
        . /usr/share/gridfire/gridfire.sh && gf_connect
        gf_send NEW battleship opponent=huddle seed=1 && gf_send PLACE random
        while gf_send HINT; do gf_send FIRE "$(gf_get cell)"; done
        gf_send STATUS && gf_get state'
    assert_equal won "$out"
    bots=/usr/share/gridfire/bots
    cc -o /tmp/hunter "$bots/hunter.c"
    expect_exit 0 as_user gridfire arena --games 5 --seed 1 --json "$bots/hunter.sh" "$bots/hunter.py" \
        /tmp/hunter @expert
    assert_equal '[5,5,5,5]' "$(echo "$out" | jq -c '[.bots[].finished]')"
}

test_man_and_the_shells_find_their_files() {
    install_package
    for page in gridfire gridfired gridfire-protocol; do
        assert_contains 'SEE ALSO' "$(man "$page")"
    done
    assert_equal '_gridfire _gridfire' \
        "$(zsh -fc 'autoload compinit; compinit -D; echo $_comps[gridfire] $_comps[gridfired]')"
    assert_equal 'complete -F _gridfire gridfired' "$(bash -c '. /usr/share/bash-completion/bash_completion
        _completion_loader gridfired; complete -p gridfired')"
    [ -f /usr/share/doc/gridfire/protocol/README.md ] || fail 'the manuals are not under their names'
}

test_a_purge_leaves_only_the_data() {
    all_files >"$scratch/before"
    install_package
    systemctl --quiet enable --now gridfired.socket gridfired.service
    id=$(new_game)
    expect_exit 0 dpkg --purge gridfire
    assert_equal '' "$(tcp_listeners)"
    has MainPID=0
    # The last pattern is for what dpkg and systemd make once, for any package.
    all_files | comm -13 "$scratch/before" - | grep -v -e '^/tmp/tmp\.' \
        -e '^/var/lib/\(dpkg/.*-old\|private\|systemd/deb-systemd-helper-[a-z]*\)$' >"$scratch/left"
    assert_equal '/var/lib/gridfire /var/lib/private/gridfire /var/lib/private/gridfire/games.db' \
        "$(xargs <"$scratch/left")"
    install_package
    systemctl start gridfired
    goes_on "$id"
}

test_the_service_is_ready_confined_and_back_after_a_crash() {
    install_package
    systemctl start gridfired
    id=$(new_game)
    assert_equal '127.0.0.1:7510 ::1:7510' "$(tcp_listeners)"
    status=$(cat "/proc/$(systemctl show --value -p MainPID gridfired)/status")
    assert_contains "$(printf 'Seccomp:\t2')" "$status"
    assert_lacks "$(printf 'Uid:\t0')" "$status"
    gridfire send STATS >/dev/null
    systemctl kill --signal KILL gridfired
    wait_until has NRestarts=1
    wait_until has SubState=running
    goes_on "$id"
    systemctl stop gridfired
    has Result=success
    journalctl --sync
    assert_contains 'listening on 127.0.0.1:7510' "$(journalctl -u gridfired -o cat)"
}

test_the_service_outwaits_an_address_that_comes_late() {
    install_package
    set_options --bind 192.0.2.1
    expect_exit 1 systemctl start gridfired
    # systemd's own limit is five starts.
    for count in 3 6; do
        wait_until has "NRestarts=$count"
    done
    busybox ip address add 192.0.2.1/32 dev lo
    wait_until has SubState=running
    gridfire send --host 192.0.2.1 INFO >/dev/null
}

test_a_wrong_option_is_not_tried_again() {
    install_package
    set_options --no-such-option
    expect_exit 1 systemctl start gridfired
    wait_until has ActiveState=failed
    has NRestarts=0
}

test_the_socket_starts_the_service_and_an_upgrade_restarts_it() {
    install_package
    systemctl --quiet enable --now gridfired.socket
    has MainPID=0
    id=$(new_game --host ::1)
    as_user gridfire send --unix /run/gridfired.sock PING >/dev/null
    old=$(systemctl show -p MainPID gridfired)
    opened=$(systemctl show -p InvocationID gridfired.socket)
    install_package
    goes_on "$id"
    ! has "$old" || fail 'the old server still runs'
    assert_equal active "$(systemctl is-active gridfired.socket)"
    assert_equal "$opened" "$(systemctl show -p InvocationID gridfired.socket)"
    as_user gridfire send --unix /run/gridfired.sock PING >/dev/null
}

# add_to UNIT LINE...
add_to() {
    folder=/etc/systemd/system/$1.d
    shift
    mkdir "$folder"
    printf '%s\n' "$@" >"$folder/override.conf"
    systemctl daemon-reload
}

# This and the next do as server/INSTALL.md says.
test_a_low_port_on_every_interface_and_a_log_file() {
    install_package
    systemctl start gridfired.socket gridfired
    add_to gridfired.socket '[Socket]' ListenStream= ListenStream=0.0.0.0:23 'ListenStream=[::]:23'
    add_to gridfired.service '[Service]' LogsDirectory=gridfire
    set_options --log /var/log/gridfire/log
    systemctl stop gridfired.socket gridfired
    systemctl start gridfired.socket gridfired
    assert_equal '0.0.0.0:23 :::23' "$(tcp_listeners)"
    gridfire send --port 23 PING >/dev/null
    wait_until grep -q 'listening on 0.0.0.0:23' /var/log/gridfire/log
    mv /var/log/gridfire/log /var/log/gridfire/log.1
    systemctl reload gridfired
    wait_until test -e /var/log/gridfire/log
}

test_players_a_socket_of_its_own_and_backups() {
    install_package
    systemctl start gridfired
    gridfire keys ann >players.txt
    install -m 600 players.txt /var/lib/gridfire/
    chown --reference /var/lib/gridfire/games.db /var/lib/gridfire/players.txt
    set_options --players /var/lib/gridfire/players.txt --port 7510 --unix /run/gridfire/socket --unix-mode 666
    systemctl restart gridfired
    as_user gridfire send --unix /run/gridfire/socket PING >/dev/null
    gridfire keys bob | tee bob.key >>/var/lib/gridfire/players.txt
    systemctl reload gridfired
    wait_until gridfire send --key-file bob.key INFO
    id=$(new_game)
    expect_exit 0 gridfired --data /var/lib/gridfire/games.db --backup copy.db
    later=$(new_game)
    systemctl stop gridfired
    expect_exit 0 gridfired --data /var/lib/gridfire/games.db --restore copy.db
    systemctl start gridfired
    goes_on "$id"
    expect_exit 1 gridfire send "RESUME $later"
}

trap '[ $? = 0 ] || journalctl --no-pager --lines 20 >&2' EXIT
scratch=$(mktemp -d)
(run_test "$1")
