<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-libprof">
    <comment>libprof recording</comment>
    <!-- Not by its name, since other profilers write *.prof too. -->
    <magic>
      <match type="string" offset="0" value="\211PROF\r\n\032"/>
    </magic>
  </mime-type>
</mime-info>
