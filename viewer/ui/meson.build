ui_base = declare_dependency(
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  ],
  dependencies: [core_dep, gtk, adwaita],
)

ui_library = static_library(
  'prof-ui',
  'application.c',
  'bar.c',
  'calls-list.c',
  'details.c',
  'drawing.c',
  'flame-pane.c',
  'flame.c',
  'histogram.c',
  'kernel-card.c',
  'kernels-page.c',
  'launch-dialog.c',
  'metric-chooser.c',
  'metrics-list.c',
  'output-page.c',
  'programs-page.c',
  'save-dialog.c',
  'session-page.c',
  'status-bar.c',
  'steady-order.c',
  'table-cells.c',
  'table.c',
  'variants-list.c',
  'window.c',
  'wording.c',
  import('gnome').compile_resources('resources', 'prof-viewer.gresource.xml', c_name: 'prof'),
  dependencies: ui_base,
)

# Whole, since nothing refers to the resources by name.
ui_dep = declare_dependency(link_whole: ui_library, dependencies: ui_base)

prof_viewer = executable('prof-viewer', 'main.c', dependencies: ui_dep, install: true)
