# shellcheck shell=bash disable=SC2154
# A private Debian 13 root: the packaged Kokkos needs a newer C library than many machines have.

root_packages=(
  g++ cmake ninja-build ccache git mount procps
  libopenmpi-dev openmpi-bin libhdf5-openmpi-dev libblas-dev liblapack-dev
  libyaml-cpp-dev libcli11-dev libfmt-dev libmuparser-dev
  libgtest-dev libgmock-dev libbenchmark-dev libthrust-dev
  python3-h5py python3-matplotlib python3-yaml python3-pytest
)
linter_packages=(clang-format clang-tidy libomp-dev shellcheck mypy python3-typeshed python3-pip python3-venv)
debian_root=$cache/root-$(digest <<<"${root_packages[*]}")

install_mmdebstrap() {
  command -v mmdebstrap >/dev/null && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  say "installing mmdebstrap with apt"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y mmdebstrap debian-archive-keyring >/dev/null
}

make_debian_root() {
  install_mmdebstrap
  say "CMake finds no suitable Kokkos: making a private Debian toolchain in $cache (once, about two minutes)"
  # Through tar, so that the files belong to the caller when that is not root.
  mmdebstrap --variant=apt --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
    --skip=cleanup/apt/lists --include="${root_packages[*]}" trixie - |
    tar -x -C "$1" --exclude='./dev/*'
  mkdir -p "$1/usr/local/cuda"
}

install_linters() {
  say "adding the linters to the toolchain"
  cp -L /etc/resolv.conf "$debian_root/etc/resolv.conf"
  # shellcheck disable=SC2016
  "$toolchain_scripts/private_mounts" bash -ec '
    root=$1; shift
    mount --rbind /dev "$root/dev"
    mount --rbind /proc "$root/proc"
    export DEBIAN_FRONTEND=noninteractive PATH=/usr/sbin:/usr/bin TMPDIR=/tmp
    chroot "$root" dpkg --configure -a
    chroot "$root" apt-get -oAPT::Sandbox::User=root update -qq
    chroot "$root" apt-get -oAPT::Sandbox::User=root install -qq -y --no-install-recommends "$@" >/dev/null
    # pip trusts the certificates that this machine trusts.
    cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
    chroot "$root" pip install --quiet --break-system-packages --root-user-action=ignore ruff
  ' - "$debian_root" "${linter_packages[@]}"
}

add_linters() {
  [[ $toolchain_id == native ]] || make_once "$debian_root/linters-$(digest <<<"${linter_packages[*]}")" install_linters
}
