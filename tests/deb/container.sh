#!/bin/sh
# Boots systemd on a throwaway view of this machine, and runs a command there in a copy of FOLDER.
# What it writes goes to memory. It has its own processes and network, none of this machine's
# services, and no sight of the current folder. It needs root, overlayfs and cgroup2.
# Usage: container.sh FOLDER COMMAND...
set -eu

mount_root() {
    mount -t tmpfs tmpfs "$work/layers"
    mkdir "$work/layers/changes" "$work/layers/work" "$root"
    mount -t overlay -o "lowerdir=/,upperdir=$work/layers/changes,workdir=$work/layers/work" overlay "$root"
    for folder in /dev /run /tmp; do
        mount -t tmpfs -o mode=755 tmpfs "$root$folder"
    done
    chmod 1777 "$root/tmp"
    [ ! -d "$root$PWD" ] || mount -t tmpfs tmpfs "$root$PWD"
    for device in null zero full random urandom tty; do
        cp -a "/dev/$device" "$root/dev"
    done
    mkdir "$root/dev/pts" "$root/dev/shm"
    mount -t devpts -o newinstance devpts "$root/dev/pts"
    ln -s pts/ptmx "$root/dev/ptmx"
    # Read-only, so that systemd leaves the kernel's settings alone.
    mount -t proc proc "$root/proc"
    mount --bind -o ro "$root/proc/sys" "$root/proc/sys"
    mount -t sysfs -o ro sysfs "$root/sys"
    mount -t cgroup2 cgroup2 "$root/sys/fs/cgroup"
}

# Only for the new root. Nothing is to start but the journal, and dpkg is not to skip manuals and
# services, as images for containers tell it to.
strip_root() {
    rm -rf /etc/systemd/system/* /lib/systemd/system/*.wants /lib/systemd/system-generators \
        /etc/dpkg/dpkg.cfg.d/* /usr/sbin/policy-rc.d
    mkdir /etc/systemd/system/sysinit.target.wants
    ln -s /lib/systemd/system/systemd-journald.service /etc/systemd/system/sysinit.target.wants
    ln -s /dev/null /etc/systemd/system/systemd-journald-audit.socket
    printf '[Journal]\nStorage=volatile\nReadKMsg=no\n' >/etc/systemd/journald.conf
}

# As process 1 of the new namespaces.
boot() {
    work=$1 root=$1/layers/root
    mount_root
    cp -R "$2" "$root/run/test"
    cd "$root"
    pivot_root . mnt
    umount -l /mnt
    mount --make-rshared /
    strip_root
    exec env -i container=gridfire-test /lib/systemd/systemd --unit=multi-user.target
}

inside() {
    nsenter --target "$init" --all env -i -C /run/test PATH=/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C.UTF-8 "$@"
}

has_booted() {
    init=$(tr -d ' ' <"/proc/$launcher/task/$launcher/children") &&
        [ "$(cat "/proc/$init/comm")" = systemd ] && inside systemctl is-active multi-user.target
}

shut_down() {
    kill -s KILL "${init:-$launcher}" || :
    wait "$launcher" || :
    find "$group" -depth -type d -exec rmdir {} +
    rm -r "$work"
}

[ "$1" != --boot ] || boot "$2" "$3"

hierarchy=$(findmnt --noheadings --first-only --types cgroup2 --output TARGET)
group=$hierarchy$(sed -n 's/^0:://p' /proc/self/cgroup)/gridfire-test.$$
mkdir "$group"
work=$(mktemp -d)
mkdir "$work/layers"
(
    echo 0 >"$group/cgroup.procs"
    exec unshare --mount --pid --net --ipc --uts --cgroup --kill-child sh "$0" --boot "$work" "$1"
) </dev/null >"$work/log" 2>&1 &
launcher=$!
trap shut_down EXIT
trap 'exit 1' INT TERM
shift

until has_booted >/dev/null 2>&1; do
    kill -0 "$launcher" || { cat "$work/log" >&2 && exit 1; }
    sleep 0.1
done
inside "$@" &
wait $!
