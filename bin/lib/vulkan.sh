# shellcheck shell=bash
# Gives the caller's environment a Vulkan driver. On a machine with none, that is lavapipe, which runs on the CPU.

# shellcheck source=bin/lib/conda.sh
source "$(dirname "${BASH_SOURCE[0]}")/conda.sh"

has_vulkan_loader() {
  PATH=$PATH:/sbin ldconfig -p | grep 'libvulkan\.so\.1' >/dev/null
}

# Looks where the loader looks: in the files that the environment names, else in the standard folders.
has_vulkan_driver() {
  local named=${VK_DRIVER_FILES:-${VK_ICD_FILENAMES:-}} places place
  if [[ -n $named ]]; then
    IFS=: read -r -a places <<<"$named"
  else
    local config=${XDG_CONFIG_HOME:-~/.config}:${XDG_CONFIG_DIRS:-/etc/xdg}:/etc
    local data=${XDG_DATA_HOME:-~/.local/share}:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
    IFS=: read -r -a places <<<"$config:$data"
    places=("${places[@]/%//vulkan/icd.d}")
  fi
  for place in "${places[@]}"; do
    if [[ -f $place ]] || compgen -G "$place/*.json" >/dev/null; then
      return 0
    fi
  done
  return 1
}

# use_lavapipe FOLDER: installs into FOLDER if need be. Fails if there is no conda client.
use_lavapipe() {
  local prefix=$1
  conda_install "$prefix" mesa-lavapipe libvulkan-loader || return 1
  VK_DRIVER_FILES=$(compgen -G "$prefix/share/vulkan/icd.d/lvp_icd*.json")
  # The whole folder, since the JVM would first load the system's libstdc++, which can be too old for lavapipe.
  export VK_DRIVER_FILES LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# ensure_vulkan_driver FOLDER: installs into FOLDER if need be.
ensure_vulkan_driver() {
  local prefix=$1
  # macOS and Windows have Metal and Direct3D.
  if [[ $(uname) != Linux ]] || { has_vulkan_loader && has_vulkan_driver; }; then
    return 0
  fi
  if ! use_lavapipe "$prefix"; then
    echo "There is no Vulkan driver, and no conda client could install one. On Debian or Ubuntu, run:" >&2
    echo "  sudo apt-get install libvulkan1 mesa-vulkan-drivers" >&2
    return 1
  fi
  echo "There is no Vulkan driver: using lavapipe from $prefix"
}
