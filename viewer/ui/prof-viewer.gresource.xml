<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/libprof/ProfViewer">
    <file alias="icons/scalable/apps/org.libprof.ProfViewer.svg">org.libprof.ProfViewer.svg</file>
    <file>session/banners.ui</file>
    <file>code/code-page.ui</file>
    <file>details/details.ui</file>
    <file>flame/flame-pane.ui</file>
    <file>kernels/builds-list.ui</file>
    <file>kernels/kernel-card.ui</file>
    <file>kernels/kernels-page.ui</file>
    <file>app/launch-dialog.ui</file>
    <file>app/preferences.ui</file>
    <file>app/programs-page.ui</file>
    <file>session/range-button.ui</file>
    <file>session/session-page.ui</file>
    <file>session/status-bar.ui</file>
    <file>style.css</file>
    <file>summary/summary-page.ui</file>
    <file>table/table.ui</file>
    <file>timeline/timeline-page.ui</file>
    <file>app/window.ui</file>
    <file alias="gtk/help-overlay.ui">app/shortcuts.ui</file>
    <file alias="icons/scalable/actions/prof-code-symbolic.svg">icons/prof-code-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-flame-symbolic.svg">icons/prof-flame-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-histogram-symbolic.svg">icons/prof-histogram-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-output-symbolic.svg">icons/prof-output-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-summary-symbolic.svg">icons/prof-summary-symbolic.svg</file>
    <file alias="icons/scalable/actions/prof-timeline-symbolic.svg">icons/prof-timeline-symbolic.svg</file>
  </gresource>
</gresources>
