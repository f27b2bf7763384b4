# Makes helper2tcg-emitted.h, which the front end includes in place of exec/helper-gen.h.
# Where the plugin cannot be built or loaded, that header is just exec/helper-gen.h.

h2t_source = meson.project_source_root() / 'subprojects/helper2tcg'
h2t_build = meson.current_build_dir() / 'plugin'
h2t_plugin = h2t_build / 'helper2tcg.so'
h2t_make = find_program('make', required: false)

h2t_works = h2t_make.found() and cc.get_id() == 'gcc' and not get_option('tcg_interpreter')
h2t_works = h2t_works and run_command(h2t_make, '-j8', '-C', h2t_source, 'BUILD=' + h2t_build, 'GCC=' + cc.cmd_array()[0], 'all',
                                      env: {'MAKEFLAGS': ''}, check: false).returncode() == 0
h2t_works = h2t_works and cc.has_argument('-fplugin=' + h2t_plugin)
message('helper2tcg:', h2t_works ? 'on' : 'off, since its plugin does not build or load')

if h2t_works
  h2t_generated = custom_target(input: genh, output: 'headers-made', command: ['touch', '@OUTPUT@'])
  # Being compiled gives the table's file its flags.
  hexagon_ss.add(files('global-mappings.c'))
  hexagon_ss.add(declare_dependency(include_directories: include_directories('.'), compile_args: '-I' + h2t_build / 'include'))
  hexagon_ss.add(custom_target(
    'helper2tcg',
    input: files('../op_helper.c', '../reg_fields.c', '../arch.c', 'global-mappings.c'),
    output: ['helper2tcg-emitted.c', 'helper2tcg-emitted.h', 'helper2tcg-helpers.h', 'helper2tcg-enabled', 'helper2tcg.log'],
    depends: [helper_protos_generated, helper_funcs_generated, opcodes_def_generated, op_attribs_generated, h2t_generated],
    depend_files: h2t_plugin,
    depfile: 'helper2tcg.d',
    command: [python, files('run-plugin'), h2t_plugin, 'libqemu-hexagon-linux-user.a.p', '@DEPFILE@', '@INPUT@',
              '--output-source=@OUTPUT0@', '--output-header=@OUTPUT1@', '--output-helpers=@OUTPUT2@',
              '--output-enabled=@OUTPUT3@', '--output-log=@OUTPUT4@',
              '--tcg-global-mappings=tcg_global_mappings', '--mmu-index-function=']))
else
  hexagon_ss.add(declare_dependency(include_directories: include_directories('.')))
  configure_file(input: 'calls-only.h', output: 'helper2tcg-emitted.h', copy: true)
endif
