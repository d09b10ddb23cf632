# shellcheck shell=bash
# Sourced by the scripts that keep things in the cache.

cache=${ACCFUZZ_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/accfuzz}

# Prints "ADDRESS SUITE" for each of the system's Debian and LLVM repositories.
system_repositories() {
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' | sed -En 's/( (bookworm(-[a-z]+)?|llvm-toolchain.*)) main$/\1/p' | sort -u
}

# Usage: use_private_apt deb|deb-src <"ADDRESS SUITE" lines
# Enters a folder $work that goes on exit, and sets $apt to the options of an
# apt that keeps everything there, so that the system's own stays as it is.
use_private_apt() {
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work" || return
  mkdir -p lists/partial archives/partial
  touch status
  sed "s/.*/$1 & main/" >sources.list
  apt=(-qq "-oDir::Etc::SourceList=$work/sources.list" -oDir::Etc::SourceParts=/dev/null
    -oDir::Etc::Preferences=/dev/null "-oDir::Etc::PreferencesParts=$work/lists/partial"
    "-oDir::State::Lists=$work/lists" "-oDir::State::status=$work/status"
    "-oDir::State::extended_states=$work/extended_states"
    "-oDir::Cache=$work" -oDebug::NoLocking=true "-oAPT::Sandbox::User=$(id -un)")
  apt-get "${apt[@]}" --error-on=any update >&2
}

# Prints "ADDRESS SUITE" for the suites that have newer LLVMs, on the system's mirror.
newer_suites() {
  system_repositories | awk '$2 == "bookworm" { print $1, "sid"; print $1, "experimental"; exit }'
}
