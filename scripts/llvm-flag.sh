# shellcheck shell=bash
# Sourced with no arguments. Takes a first flag `--llvm 22|23|main|DIR` off the
# script's own, and sets $llvm to the release, `main` or an absolute path.

llvm=22
case ${1:-} in
--llvm=*) llvm=${1#*=} && shift ;;
--llvm) llvm=${2:-} && shift $(($# > 1 ? 2 : 1)) ;;
esac
if [[ " $* " =~ \ --llvm[\ =] ]]; then
  echo "--llvm must be the first flag, and be given once." >&2
  exit 2
fi
if [[ ! $llvm =~ ^([0-9]+|main)$ ]]; then
  llvm=${llvm/#\~\//$HOME/}
  if [[ ! -f $llvm/lib/cmake/mlir/MLIRConfig.cmake ]]; then
    echo "--llvm: '$llvm' is not a release, 'main', or a build tree or prefix of LLVM" \
      "that has lib/cmake/mlir." >&2
    exit 2
  fi
  llvm=$(cd "$llvm" && pwd -P)
elif [[ $llvm != main ]] && ((llvm < 22)); then
  echo "--llvm: accfuzz links MLIR 22 and later. Test an older one with --tool." >&2
  exit 2
fi
