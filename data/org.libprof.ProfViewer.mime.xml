<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-libprof">
    <comment>libprof recording</comment>
    <!-- Flatpak drops magic rules. The weight is low, since other profilers write *.prof too. -->
    <glob pattern="*.prof" weight="40"/>
    <magic>
      <match type="string" offset="0" value="\211PROF\r\n\032"/>
    </magic>
  </mime-type>
</mime-info>
