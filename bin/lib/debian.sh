# shellcheck shell=bash

# debian_unpack FOLDER PACKAGE...: unpacks Debian's packages, and what they need that this machine lacks, once. It installs
# nothing, because a driver in the system's folders would change what all other tests run on.
debian_unpack() {
  local prefix=$1 package
  shift
  [[ -f $prefix/.complete ]] && return 0
  echo "Unpacking $* from Debian into $prefix"
  rm -rf "$prefix"
  mkdir -p "$prefix"/{lists,cache/archives}/partial
  local apt=(apt-get -qq -o "Dir::State::lists=$prefix/lists" -o "Dir::Cache=$prefix/cache" -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --reinstall --no-install-recommends --yes "$@"
  for package in "$prefix"/cache/archives/*.deb; do
    dpkg --extract "$package" "$prefix"
  done
  touch "$prefix/.complete"
}
