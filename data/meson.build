if build_cli
  install_man('prof-cli.1')
  install_data('prof-cli.bash', rename: 'prof-cli', install_dir: completion_folder)
endif
if not build_gui
  subdir_done()
endif

id = 'org.libprof.ProfViewer'
data_folder = get_option('datadir')
gnome = import('gnome')
i18n = import('i18n')

install_man('prof-viewer.1')
install_data('prof-viewer.bash', rename: 'prof-viewer', install_dir: completion_folder)

schema = files(id + '.gschema.xml')
install_data(schema, install_dir: schema_folder)

# For a viewer that is run from the build folder.
compiled_schema = gnome.compile_schemas(build_by_default: true, depend_files: schema)

install_data(id + '.svg', install_dir: data_folder / 'icons/hicolor/scalable/apps')
install_data(
  '../viewer/ui/icons/prof-flame-symbolic.svg',
  rename: id + '-symbolic.svg',
  install_dir: data_folder / 'icons/hicolor/symbolic/apps',
)
install_data(id + '.mime.xml', rename: id + '.xml', install_dir: data_folder / 'mime/packages')

# AppStream accepts only pictures on the web, so without an address they are commented out.
screenshots = get_option('screenshots_url')
homepage = get_option('homepage_url').replace('&', '&amp;')

# By its full path, since a desktop's PATH need not have the prefix.
values = {
  'viewer': '"@0@"'.format(get_option('prefix') / get_option('bindir') / 'prof-viewer'),
  'screenshots': screenshots == '' ? 'docs/images' : screenshots,
  'before_screenshots': screenshots == '' ? '<!--' : '',
  'after_screenshots': screenshots == '' ? '-->' : '',
  'homepage': homepage == '' ? '' : '<url type="homepage">@0@</url>'.format(homepage),
  'version': meson.project_version(),
}
foreach name, details : {'.desktop': ['desktop', 'applications'], '.metainfo.xml': ['xml', 'metainfo']}
  i18n.merge_file(
    input: configure_file(input: id + name + '.in', output: id + name + '.in', configuration: values),
    output: id + name,
    type: details[0],
    po_dir: '../po',
    install: true,
    install_dir: data_folder / details[1],
  )
endforeach

gnome.post_install(
  glib_compile_schemas: true,
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
