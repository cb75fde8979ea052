#!/bin/sh
# make install, uninstall and dist, and the man pages.
. tests/support/lib.sh

# A quick build of the copy in $scratch/source, whatever flags this test run was built with.
make_there() {
    make -s -j2 -C "$scratch/source" BUILD=build CFLAGS=-O0 "$@" >/dev/null
}

# The examples are built as the manual says, and each plays a whole game.
play_the_examples_under() {
    export PKG_CONFIG_PATH="$1/lib/pkgconfig"
    example=$1/share/gridfire/examples/client
    # shellcheck disable=SC2046 # lists of words
    {
        cc -Wall -Werror -o "$scratch/shared" "$example.c" $(pkg-config --cflags --libs gridfire)
        cc -o "$scratch/static" "$example.c" -Wl,-Bstatic $(pkg-config --static --cflags --libs gridfire) -Wl,-Bdynamic
        echo '#include <gridfire.h>
int main() { gridfire_free(gridfire_new(nullptr)); }' |
            c++ -Wall -Wpedantic -Werror -x c++ -o "$scratch/from-c++" - $(pkg-config --cflags --libs gridfire)
    }
    assert_contains libgridfire.so.1 "$(readelf -d "$scratch/shared")"
    assert_lacks libgridfire "$(readelf -d "$scratch/static")"
    for client in "$scratch/shared" "$scratch/static" "$example.py"; do
        expect_exit 0 env LD_LIBRARY_PATH="$1/lib" "$client"
        echo "$out" | tail -n 1 | grep -Eqx '(won|lost) after [0-9]+ shots' || fail "$client said: $out"
    done
    assert_equal "gridfire $(pkg-config --modversion gridfire)" "$(gridfire --version)"
    assert_equal '[libc.so.6] [libcrypto.so.3] [libssl.so.3]' \
        "$(readelf -d "$1/lib/libgridfire.so" | awk '/NEEDED/ { print $NF }' | LC_ALL=C sort | xargs)"
    assert_equal '' "$(nm -g --defined-only "$1/lib/libgridfire.a" | awk 'NF == 3 && $3 !~ /^gridfire_/')"
    assert_equal "$(grep -o 'gridfire_[a-z_]*(' "$1/include/gridfire.h" | tr -d '(' | sort -u)" \
        "$(nm -D --defined-only "$1/lib/libgridfire.so" | awk '{ print $3 }' | sort)"
}

play_with_what_is_under() {
    PATH=$1/bin:$PATH
    assert_equal "$1/bin/gridfired" "$(command -v gridfired)"
    start_server --opponents "$1/share/gridfire/opponents"
    expect_exit 0 gridfire send 'NEW battleship opponent=huddle' 'PLACE random' 'FIRE C4'
    assert_contains 'OK hit cell=C4' "$out"
    # shellcheck source=clients/gridfire.sh
    . "$1/share/gridfire/gridfire.sh"
    gf_connect
    for command in 'NEW robots seed=22' 'FIRE B1' 'FIRE B4' 'FIRE D1' 'FIRE C2'; do
        gf_send "$command"
    done
    assert_equal won "$(gf_get state)"
    gf_close
}

# One build serves both installations, since it takes most of the time.
test_install_from_the_tarball_and_uninstall() {
    make -s dist BUILD="$scratch"
    mkdir "$scratch/source"
    tar -xzf "$scratch"/gridfire-*.tar.gz -C "$scratch/source" --strip-components 1
    make_there install DESTDIR="$scratch/stage" PREFIX='/opt/fun & games'
    make_there install PREFIX="$scratch/prefix"
    rm -rf "$scratch/source"
    root="$scratch/stage/opt/fun & games"
    unit=$(cat "$root/lib/systemd/system/gridfired.service")
    assert_contains 'ExecStart="/opt/fun & games/bin/gridfired" ' "$unit"
    assert_contains DynamicUser=yes "$unit"
    ls "$root/share/man/man1/gridfire.1" "$root/share/man/man8/gridfired.8" >/dev/null
    ls "$root/share/man/man7/gridfire-protocol.7" "$root/lib/systemd/system/gridfired.socket" >/dev/null
    eval "set -- $(PKG_CONFIG_PATH="$root/lib/pkgconfig" pkg-config --cflags gridfire)"
    assert_equal '-I/opt/fun & games/include' "$1"
    cmp server/store/README.md "$root/share/doc/gridfire/server/store/README.md"
    play_with_what_is_under "$root"
    stop_server
    play_with_what_is_under "$scratch/prefix"
    play_the_examples_under "$scratch/prefix"
    touch "$scratch/prefix/share/gridfire/opponents/mine.conf"
    make -s uninstall PREFIX="$scratch/prefix"
    assert_equal "$scratch/prefix/share/gridfire/opponents/mine.conf" "$(find "$scratch/prefix" ! -type d)"
}

test_every_tar_packs_the_same_files() {
    for tar in tar bsdtar busybox; do
        mkdir -p "$scratch/$tar/bin"
        ln -s "$(command -v "$tar")" "$scratch/$tar/bin/tar"
        PATH=$scratch/$tar/bin:$PATH make -s dist BUILD="$scratch/$tar"
        tar -tzf "$scratch/$tar"/gridfire-*.tar.gz >"$scratch/$tar/list"
        cmp "$scratch/tar/list" "$scratch/$tar/list"
    done
    grep -q '^gridfire-[^/]*/\.ci/run$' "$scratch/tar/list"
    for tar in tar bsdtar; do
        tar --numeric-owner -tvzf "$scratch/$tar"/gridfire-*.tar.gz >"$scratch/long"
        assert_equal 0/0 "$(cut -d ' ' -f 2 "$scratch/long" | sort -u)"
    done
}

# page_covers PAGE COMMAND...
page_covers() {
    page=$1
    shift
    expect_exit 0 groff -man -ww -z "$page"
    assert_equal '' "$err"
    for option in $("$@" --help | grep -o -e '--[a-z][a-z-]*'); do
        sed 's/\\-/-/g' "$page" | grep -q -e "$option" || fail "$page lacks $option"
    done
}

test_the_man_pages_are_sound_and_have_every_option() {
    page_covers server/gridfired.8 gridfired
    for subcommand in $(gridfire --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        grep -q "^\.SS $subcommand" clients/gridfire.1 || fail "the man page lacks $subcommand"
        page_covers clients/gridfire.1 gridfire "$subcommand"
    done
}

words() {
    tr -cs 'A-Za-z0-9' '\n' | tr '[:upper:]' '[:lower:]' | sort -u
}

test_the_protocols_man_page_has_every_word_of_its_manual() {
    sh scripts/protocol-page.sh protocol/README.md protocol/EXTENSIONS.md >"$scratch/page"
    expect_exit 0 groff -k -man -ww -Tutf8 -rLL=9000n -P-cbou "$scratch/page"
    assert_equal '' "$err"
    assert_contains 'HINT [random|hunter|expert]' "$out"
    assert_contains 'NEW robots [seed=N] [name=WHO]' "$out"
    for markup in '`' '**' '](' '|---'; do
        assert_lacks "$markup" "$out"
    done
    printf '%s\n' "$out" | words >"$scratch/shown"
    # But for the targets of links, and the headings of tables.
    assert_equal '' "$(sed 's/]([^)]*)//g; s/[*`]//g' protocol/README.md protocol/EXTENSIONS.md | tac |
        sed '/^|---/,+1d' | words | comm -23 - "$scratch/shown")"
}

test_busybox_installs_and_uninstalls_the_same_files() {
    mkdir "$scratch/tools"
    busybox --install -s "$scratch/tools"
    BUILD=$BUILD sh scripts/install.sh install "$scratch/usual" '/a & b' >/dev/null
    (umask 077 && BUILD=$BUILD PATH=$scratch/tools sh scripts/install.sh install "$scratch/small" '/a & b') >/dev/null
    diff -r "$scratch/usual" "$scratch/small"
    assert_equal '' "$(find "$scratch/small" ! -perm -444)"
    PATH=$scratch/tools sh scripts/install.sh uninstall "$scratch/small" '/a & b'
    assert_equal '' "$(find "$scratch/small" -type f -o -name gridfire)"
}

test_an_installed_manual_links_only_to_what_is_installed() {
    BUILD=$BUILD sh scripts/install.sh install "$scratch" /usr >/dev/null
    find "$scratch/usr/share/doc" -name '*.md' >"$scratch/manuals"
    assert_contains server/CODE.md "$(cat "$scratch/manuals")"
    while read -r manual; do
        grep -o ']([^)#][^)#]*' "$manual" | cut -c 3- | while read -r link; do
            [ -e "${manual%/*}/$link" ] || fail "$manual links to $link"
        done
    done <"$scratch/manuals"
}

run_tests
