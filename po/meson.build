# update.sh makes the template, and needs no list of files.
import('i18n').gettext(meson.project_name())
