schema = files('org.libprof.ProfViewer.gschema.xml')
install_data(schema, install_dir: schema_folder)
import('gnome').post_install(glib_compile_schemas: true)

# For a viewer that is run from the build folder.
compiled_schema = import('gnome').compile_schemas(build_by_default: true, depend_files: schema)
