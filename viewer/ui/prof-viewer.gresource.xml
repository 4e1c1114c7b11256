<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/libprof/ProfViewer">
    <file alias="icons/scalable/apps/org.libprof.ProfViewer.svg">org.libprof.ProfViewer.svg</file>
    <file>banners.ui</file>
    <file>details.ui</file>
    <file>flame-pane.ui</file>
    <file>kernel-card.ui</file>
    <file>kernels-page.ui</file>
    <file>launch-dialog.ui</file>
    <file>preferences.ui</file>
    <file>programs-page.ui</file>
    <file>range-button.ui</file>
    <file>session-page.ui</file>
    <file>status-bar.ui</file>
    <file>style.css</file>
    <file>table.ui</file>
    <file>timeline/page.ui</file>
    <file>window.ui</file>
    <file alias="gtk/help-overlay.ui">shortcuts.ui</file>
    <file alias="icons/scalable/actions/prof-flame-symbolic.svg">icons/prof-flame-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-histogram-symbolic.svg">icons/prof-histogram-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-output-symbolic.svg">icons/prof-output-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-timeline-symbolic.svg">icons/prof-timeline-symbolic.svg</file>
  </gresource>
</gresources>
