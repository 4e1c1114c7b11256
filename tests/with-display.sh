#!/bin/sh
# Runs a command on a display of its own, with no session bus and no settings of the user's.
set -eu
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
unset WAYLAND_DISPLAY XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_STATE_HOME LANGUAGE
HOME=$home GDK_BACKEND=x11 GTK_A11Y=none GSK_RENDERER=cairo GSETTINGS_BACKEND=memory \
    DBUS_SESSION_BUS_ADDRESS=disabled: GIO_USE_VFS=local LC_ALL=C.UTF-8 \
    xvfb-run --auto-servernum --server-args='-screen 0 1280x860x24 -nolisten tcp -noreset' \
    timeout --kill-after=5 900 "$@"
