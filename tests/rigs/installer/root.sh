# shellcheck shell=bash
# A throw-away Debian root, for the installer's rig and the camera's. Source this first: it starts the script again
# in namespaces of its own, so that no mount or process outlives it.

fail() {
    echo "$*" >&2
    exit 1
}

((EUID == 0)) || fail "This rig builds a Debian root: run it with sudo."
command -v debootstrap >/dev/null || fail "This rig needs debootstrap: sudo apt install debootstrap"
(($$ == 1)) || exec unshare --mount --pid --fork --kill-child "$BASH" "$0" "$@"
trap 'exit 130' INT TERM # The first process of a namespace ignores these otherwise.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
cache=${SLAPREF_RIG_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/slapref}/debian
# shellcheck disable=SC2016 # The variable is apt's.
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
[[ $mirror ]] || fail "apt knows no Debian mirror: run apt-get update, or name one in DEBIAN_MIRROR."

# Runs a command in the root, with only the settings that reaching the package registries may need.
inside() {
    local name kept=()
    for name in http_proxy https_proxy no_proxy PIP_INDEX_URL; do
        [[ ${!name:-} ]] && kept+=("$name=${!name}")
    done
    chroot "$root" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin \
        DEBIAN_FRONTEND=noninteractive PIP_CERT=/etc/ssl/outside.crt "${kept[@]}" "$@"
}

# enter SUITE LAYER: mounts the suite's cached base at $root. Changes go to LAYER, a folder in the cache.
enter() {
    local suite=$1 base=$cache/$1 layer=$cache/$2
    if [[ ! -d $base ]]; then
        echo "Building a Debian $suite root in $base. This happens once."
        rm -rf "$base.part"
        mkdir -p "$cache"
        debootstrap --variant=minbase "$suite" "$base.part" "$mirror" >"$base.log" 2>&1 || fail "See $base.log"
        echo force-unsafe-io >"$base.part/etc/dpkg/dpkg.cfg.d/rig"
        root=$base.part
        inside apt-get -qq install --no-install-recommends ca-certificates python3 sudo systemd >>"$base.log" 2>&1 ||
            fail "See $base.log"
        mv "$base.part" "$base"
    fi
    root=$layer/root
    mkdir -p "$layer"/{changes,work,root} "$cache/pip"
    mount -t overlay overlay -o "lowerdir=$base,upperdir=$layer/changes,workdir=$layer/work" "$root"
    mkdir -p "$root/root/.cache/pip" "$root/src"
    mount -t proc proc "$root/proc"
    mount -t devpts -o newinstance devpts "$root/dev/pts"
    mount --bind "$cache/pip" "$root/root/.cache/pip"
    mount --bind -o ro "$checkout" "$root/src"
    cp -L /etc/{hosts,resolv.conf} "$root/etc"
    cp -L "${PIP_CERT:-/etc/ssl/certs/ca-certificates.crt}" "$root/etc/ssl/outside.crt"
}
