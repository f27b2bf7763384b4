# Runs helper2tcg's plugin once for each configuration of a target.  Copy this folder to
# target/ARCH/helper2tcg, and add this to the target's meson.build:
#
#   helper2tcg = {'arch': 'ARCH', 'sources': files('my_helper.c')}
#   subdir('helper2tcg')
#   ARCH_ss.add_all(helper2tcg_ss)
#
# Each source must be one that the target compiles.  The dictionary may also have 'options' for the
# plugin, and the generated files that the sources include as 'depends'.
# Where the plugin cannot be found or loaded, every helper stays a call.

helper2tcg_ss = ss.source_set()

# A source tree of helper2tcg in subprojects/ comes before an installed one.
h2t_source = meson.project_source_root() / 'subprojects/helper2tcg'
h2t_home = meson.current_build_dir() / 'plugin'
h2t_command = find_program('helper2tcg', required: false)
if fs.exists(h2t_source)
  run_command('sh', '-c', 'MAKEFLAGS= make "$@"', 'make', '-j8', '-C', h2t_source, 'BUILD=' + h2t_home, 'GCC=' + cc.cmd_array()[0], check: false)
elif h2t_command.found()
  h2t_home = fs.parent(run_command('realpath', h2t_command.full_path(), check: true).stdout().strip())
endif
h2t_plugin = h2t_home / 'helper2tcg.so'
h2t_works = cc.get_id() == 'gcc' and not get_option('tcg_interpreter') and cc.has_argument('-fplugin=' + h2t_plugin)
message('helper2tcg:', h2t_works ? 'on' : 'off, since its plugin does not build or load')

h2t_generated = custom_target(input: genh, output: 'headers-made', command: ['touch', '@OUTPUT@'])
foreach h2t_target : target_dirs
  h2t_config = config_target_mak[h2t_target]
  if not h2t_works or h2t_config['TARGET_BASE_ARCH'] != helper2tcg['arch']
    continue
  endif

  # The command helper2tcg finds these files by their emulator's name.
  h2t_stem = (h2t_target.endswith('-softmmu') ? 'qemu-system-' : 'qemu-') + h2t_config['TARGET_NAME'] + '.tcg'
  h2t_files = custom_target(
    h2t_stem,
    input: helper2tcg['sources'],
    output: [h2t_stem + '.c', h2t_stem + '.h', h2t_stem + '-runtime.h', h2t_stem + '-helpers.h', h2t_stem + '-enabled', h2t_stem + '.log'],
    depends: [h2t_generated, helper2tcg.get('depends', [])],
    depend_files: h2t_plugin,
    depfile: h2t_stem + '.d',
    command: [python, files('run-plugin'), h2t_plugin, 'libqemu-@0@.a.p'.format(h2t_target), '@DEPFILE@', '@INPUT@',
              '--output-source=@OUTPUT0@', '--output-header=@OUTPUT1@', '--output-runtime=@OUTPUT2@', '--output-helpers=@OUTPUT3@',
              '--output-enabled=@OUTPUT4@', '--output-log=@OUTPUT5@', '--mmu-index-function=', helper2tcg.get('options', [])])
  h2t_flags = declare_dependency(include_directories: include_directories('.'),
                                 compile_args: ['-DHELPER2TCG_HEADER="@0@.h"'.format(h2t_stem), '-I' + h2t_home / 'include'])

  # A key that only this configuration has gives it its own files.
  h2t_key = 'HELPER2TCG_' + h2t_target.underscorify()
  config_target_mak += {h2t_target: h2t_config + {h2t_key: 'y'}}
  helper2tcg_ss.add(when: h2t_key, if_true: [h2t_files, h2t_flags])
endforeach
