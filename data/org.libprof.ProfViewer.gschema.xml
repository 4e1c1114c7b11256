<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.libprof.ProfViewer" path="/org/libprof/ProfViewer/">
    <key name="window-width" type="i">
      <default>1400</default>
      <summary>The window’s width</summary>
    </key>
    <key name="window-height" type="i">
      <default>860</default>
      <summary>The window’s height</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="show-details" type="b">
      <default>true</default>
      <summary>Whether the selection’s details are shown</summary>
    </key>
    <key name="hidden-columns" type="as">
      <default>['baseline-mean', 'p999', 'first']</default>
      <summary>The table’s columns that are not shown</summary>
    </key>
    <key name="logarithmic" type="b">
      <default>false</default>
      <summary>Whether histograms have logarithmic axes</summary>
    </key>
    <key name="opens-overview" type="b">
      <default>false</default>
      <summary>Whether programs open on the Overview, and not on the Summary</summary>
    </key>
    <key name="one-scale" type="b">
      <default>true</default>
      <summary>Whether the flame tree’s bands share one scale</summary>
    </key>
    <key name="without-first-calls" type="b">
      <default>false</default>
      <summary>Whether the cards of histograms leave out first calls</summary>
    </key>
    <key name="last-seconds" type="u">
      <range min="1" max="86400"/>
      <default>10</default>
      <summary>The length of the range that ends at the present, in seconds</summary>
    </key>
    <key name="history-size" type="u">
      <range min="16" max="16384"/>
      <default>256</default>
      <summary>The most memory for each program’s timeline, in MiB</summary>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Whether the viewer is light or dark</summary>
    </key>
    <key name="editor" type="s">
      <default>''</default>
      <summary>The command that opens a source file, with {file} and {line}; empty for the desktop’s editor</summary>
    </key>
    <key name="source-folder" type="s">
      <default>''</default>
      <summary>Where to look for source files that are not at their recorded paths</summary>
    </key>
    <key name="via" type="s">
      <default>''</default>
      <summary>The last command that was connected through</summary>
    </key>
  </schema>
</schemalist>
