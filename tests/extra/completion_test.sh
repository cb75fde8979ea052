#!/bin/sh
# The installed completions, in a real bash and a real zsh at a terminal.
. tests/support/lib.sh

# open_shell bash|zsh: in a folder with one file and one folder. Ctrl-T prints the line so far.
open_shell() {
    BUILD=$BUILD sh scripts/install.sh install "$scratch" /usr >/dev/null
    mkdir -p "$scratch/home/some-folder"
    touch "$scratch/home/some-file"
    cat >"$scratch/home/.bashrc" <<END
PATH='$PATH' PS1='ready> ' XDG_DATA_DIRS=$scratch/usr/share
. /usr/share/bash-completion/bash_completion
bind 'set completion-query-items 0'
bind -x '"\C-t": echo "line \$((++count)): \$READLINE_LINE|"; READLINE_LINE='
END
    cat >"$scratch/home/.zshrc" <<END
PATH='$PATH' PS1='ready> ' LISTMAX=1000 fpath=($scratch/usr/share/zsh/site-functions \$fpath)
autoload compinit && compinit -u -D
unsetopt always_last_prompt
show() { zle -I; print -r "line \$((++count)): \$BUFFER|"; BUFFER= }
zle -N show && bindkey -e '^T' show
END
    open_screen "$1" "cd $scratch/home && HOME=\$PWD ZDOTDIR=\$PWD $1"
    terminal resize-window -t "$1" -x 200 -y 100
    see 'ready>'
    count=0
}

# type_with_keys TEXT KEY...: leaves what the line became in $line.
type_with_keys() {
    press C-l
    press -l -- "$1"
    shift
    press "$@" C-t
    count=$((count + 1))
    see "line $count: "
    line=$(screen_text | sed -n "s/.*line $count: \\(.*\\)|.*/\\1/p" | sed 's/[ =]$//')
}

# completes TYPED LINE
completes() {
    type_with_keys "$1" Tab
    assert_equal "$2" "$line"
}

# offers TYPED WORD...
offers() {
    type_with_keys "$1" Tab Tab
    shift
    for word; do
        screen_text | grep -qE -e "(^| )$word( |\$)" || fail "$word is not offered" "$(screen_text)"
    done
}

# Not as the completions find them: any option in the usage, or in a line that starts with one.
options_of() {
    "$@" --help | sed -n '1,/^[^U ]/{/^[U ]/p;}; /^  --/{s/^  //; s/  .*//; s/ [a-z].*//; p;}' |
        grep -o -e '--[a-z][a-z-]*' || :
}

# shellcheck disable=SC2046 # lists of words
offers_every_command_and_option() {
    open_shell "$1"
    commands=$(gridfire --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    assert_contains arena "$commands"
    assert_contains --max-connections-per-address "$(options_of gridfired)"
    offers 'gridfire ' $(echo "$commands" | xargs)
    offers 'gridfired --' $(options_of gridfired)
    offers 'gridfire with --' $(options_of gridfired)
    for command in $commands; do
        offers "gridfire $command --" $(options_of gridfire "$command")
    done
}

completes_values_and_operands() {
    open_shell "$1"
    completes 'gridfire are' 'gridfire arena'
    completes 'gridfired --verb' 'gridfired --verbose'
    completes 'gridfired --sync --data some-fi' 'gridfired --sync --data some-file'
    completes 'gridfired --data=some-fi' 'gridfired --data=some-file'
    completes 'gridfired --opponents some' 'gridfired --opponents some-folder/'
    completes 'gridfired --port some' 'gridfired --port some'
    completes 'gridfired --check some-file some-fi' 'gridfired --check some-file some-file'
    completes 'gridfire send --key-file some-fi' 'gridfire send --key-file some-file'
    completes 'gridfire send some' 'gridfire send some'
    completes 'gridfire arena --duel some-fi' 'gridfire arena --duel some-file'
    completes 'gridfire arena @hunter @ex' 'gridfire arena @hunter @expert'
    completes 'gridfire grade some' 'gridfire grade some-folder/'
    completes 'gridfire connect -- some-fi' 'gridfire connect -- some-file'
    completes 'gridfire with --debug -- systemd-socket-ac' 'gridfire with --debug -- systemd-socket-activate'
    completes 'gridfire nonsense --po' 'gridfire nonsense --po'
}

follows_the_help_of_the_program_that_is_typed() {
    open_shell "$1"
    cat >"$scratch/home/gridfire" <<'END'
#!/bin/sh
case $1 in
--help) echo '  juggle  a new command' ;;
juggle) echo "  --torches FILE  it's [new]: \$(touch ran) \`touch ran\`" ;;
esac
END
    chmod +x "$scratch/home/gridfire"
    # For a program that is typed with a path, bash's first Tab only loads the completion.
    completes 'gridfire are' 'gridfire arena'
    completes './gridfire j' './gridfire juggle'
    completes './gridfire juggle --t' './gridfire juggle --torches'
    completes './gridfire juggle --torches some-fi' './gridfire juggle --torches some-file'
    [ ! -e "$scratch/home/ran" ] || fail 'the help was run as a command'
}

for shell in bash zsh; do
    report offers_every_command_and_option "$shell"
    report completes_values_and_operands "$shell"
    report follows_the_help_of_the_program_that_is_typed "$shell"
done
