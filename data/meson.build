schema = files('org.libprof.ProfViewer.gschema.xml')
install_data(schema, install_dir: schema_folder)
import('gnome').post_install(glib_compile_schemas: true)

# For a viewer that is run from the build folder.
compiled_schema = import('gnome').compile_schemas(build_by_default: true, depend_files: schema)

# So that a file manager opens recordings with the viewer, which need not be on its PATH.
import('i18n').merge_file(
  input: configure_file(
    input: 'org.libprof.ProfViewer.desktop.in',
    output: 'org.libprof.ProfViewer.desktop.in',
    configuration: {'viewer': '"@0@"'.format(get_option('prefix') / get_option('bindir') / 'prof-viewer')},
  ),
  output: 'org.libprof.ProfViewer.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)
install_data(
  'org.libprof.ProfViewer.mime.xml',
  rename: 'org.libprof.ProfViewer.xml',
  install_dir: get_option('datadir') / 'mime' / 'packages',
)
import('gnome').post_install(
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
