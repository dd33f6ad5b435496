# shellcheck shell=bash
# Finding or fetching the CUDA toolkit. Source this file after packages.sh and build.sh.

# Prints the folder of a toolkit that has the driver's header and NVRTC, or fails.
find_cuda_toolkit() {
  local root nvcc roots=("${CUDA_HOME-}")
  if [[ -z ${CUDA_HOME-} ]]; then
    nvcc=$(command -v nvcc) || true
    roots=("${nvcc%/bin/nvcc}" /usr/local/cuda)
  fi
  for root in "${roots[@]}"; do
    if [[ -n $root && -f $root/include/cuda.h && -f $root/include/nvrtc.h ]]; then
      printf '%s\n' "$root"
      return 0
    fi
  done
  return 1
}

# Unless there is a toolkit, installs NVIDIA's own wheels of the parts that the tests need, and
# exports CUDA_HOME.
require_cuda_toolkit() {
  if find_cuda_toolkit >/dev/null; then return 0; fi
  local folder
  folder=$(build_directory cuda-toolkit)
  mkdir -p "$folder" && folder=$(cd "$folder" && pwd) || return 1
  export CUDA_HOME=$folder/nvidia/cu13
  if [[ -e $CUDA_HOME/lib/libnvrtc.so && -d $CUDA_HOME/include/nvtx3 ]]; then return 0; fi
  echo "Installing NVRTC and CUDA's headers in $folder" >&2
  require_packages python3 python3-venv &&
    quietly python3 -m venv "$folder/pip" &&
    quietly "$folder/pip/bin/pip" install --no-deps --upgrade --target "$folder" \
      nvidia-cuda-nvrtc==13.0.88 nvidia-cuda-runtime==13.0.96 nvidia-nvtx==13.0.85 &&
    ln -sf libnvrtc.so.13 "$CUDA_HOME/lib/libnvrtc.so"
}

# configure_everything DIRECTORY MESON_OPTION...
# As configure, with every feature on; but with no toolkit it leaves out CUDA's tests, and says so.
configure_everything() {
  local toolkit cuda=(-Dcuda=disabled)
  if toolkit=$(find_cuda_toolkit); then
    cuda=(-Dcuda=enabled -Dtoolkit="$toolkit")
  else
    echo "Skipping the CUDA tests: there is no CUDA toolkit. Set CUDA_HOME to use one." >&2
  fi
  configure "$1" -Dauto_features=enabled "${cuda[@]}" "${@:2}"
}

# build_everything DIRECTORY MESON_OPTION...
build_everything() {
  configure_everything "$@" && compile "$1"
}
